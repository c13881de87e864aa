package io.podmuster.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Provider;
import java.util.Arrays;
import java.util.List;

/** How a pod names its PodGroup under each provider, and what kind that PodGroup is. */
public final class GroupLink {
  public static final String VOLCANO_ANNOTATION = "scheduling.k8s.io/group-name";
  public static final String VOLCANO_QUEUE_ANNOTATION = "scheduling.volcano.sh/queue-name";
  public static final String VOLCANO_QUEUE_LABEL = "volcano.sh/queue-name";
  public static final String COSCHEDULING_LABEL = "scheduling.x-k8s.io/pod-group";

  private GroupLink() {}

  /** The field of a pod or template that holds the PodGroup's name. */
  public static Field field(Provider provider, Field pod) {
    return switch (provider) {
      case KUBERNETES -> pod.get("spec").get("schedulingGroup").get("podGroupName");
      case VOLCANO -> pod.annotation(VOLCANO_ANNOTATION);
      case COSCHEDULING -> pod.label(COSCHEDULING_LABEL);
    };
  }

  /** The providers under which the pod names a group. */
  public static List<Provider> namedBy(Field pod) {
    return Arrays.stream(Provider.values())
        .filter(provider -> !field(provider, pod).text().isEmpty())
        .toList();
  }

  public static Kind podGroupKind(Provider provider) {
    return switch (provider) {
      case KUBERNETES -> Kinds.NATIVE_POD_GROUP;
      case VOLCANO -> Kinds.VOLCANO_POD_GROUP;
      case COSCHEDULING -> Kinds.COSCHEDULING_POD_GROUP;
    };
  }

  /** The field of a PodGroup that holds its minimum. */
  public static Field minimum(Provider provider, Field podGroup) {
    return provider == Provider.KUBERNETES
        ? podGroup.get("spec", "schedulingPolicy", "gang", "minCount")
        : podGroup.get("spec", "minMember");
  }
}
