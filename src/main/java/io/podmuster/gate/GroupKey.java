package io.podmuster.gate;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.settings.Provider;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The PodGroup that some pods wait for. */
public record GroupKey(Provider provider, String namespace, String name) {
  /** A name from an annotation may have any length. It is cut to one that no object has either. */
  public GroupKey {
    name = name.substring(0, Math.min(name.length(), Names.MAX_SUBDOMAIN + 1));
  }

  /** The group that admission recorded on a pod; else the one that its scheduler will look for. */
  public static Optional<GroupKey> namedBy(Field pod) {
    return Provider.named(pod.annotation(Keys.PROVIDER).text())
        .or(() -> GroupLink.namedBy(pod).stream().findFirst())
        .map(
            provider ->
                new GroupKey(
                    provider,
                    Meta.namespace(pod),
                    pod.annotation(Keys.POD_GROUP_NAME)
                        .textOr(GroupLink.field(provider, pod).text())))
        .filter(key -> !key.name.isEmpty());
  }

  /** The groups that a pod has a bearing on: its own, and the one it sponsors. */
  public static List<GroupKey> concerning(Field pod) {
    return namedBy(pod)
        .map(own -> Stream.concat(Stream.of(own), own.sponsoredBy(pod).stream()).toList())
        .orElse(List.of());
  }

  /** The workers' group, for a leader in this group that forms a gang apart from them. */
  private Optional<GroupKey> sponsoredBy(Field pod) {
    if (!pod.label(LwsKeys.WORKER_INDEX).is("0")) {
      return Optional.empty();
    }
    return Seat.of(pod, name)
        .flatMap(Seat::ofWorkers)
        .map(workers -> new GroupKey(provider, namespace, workers.groupName()));
  }

  public Kind kind() {
    return GroupLink.podGroupKind(provider);
  }

  /** As kubectl takes it. */
  public String describe() {
    return kind().resource() + "/" + name;
  }

  @Override
  public String toString() {
    return describe() + " in " + namespace;
  }
}
