package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;

/** An offloaded group: the pods of a namespace with one value of {@code podmuster.io/group}. */
public record OffloadGroupKey(String namespace, String name) {
  public static OffloadGroupKey of(Field pod) {
    return new OffloadGroupKey(Meta.namespace(pod), pod.label(Keys.GROUP).text());
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
