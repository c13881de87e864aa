package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.Registry;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The PodGroup that some pods wait for. */
public record GroupKey(GangScheduler provider, String namespace, String name) {
  /** A name from an annotation may have any length. It is cut to one that no object has either. */
  public GroupKey {
    name = name.substring(0, Math.min(name.length(), Names.MAX_SUBDOMAIN + 1));
  }

  /** The group that admission recorded on a pod; else the one that its scheduler will look for. */
  public static Optional<GroupKey> namedBy(Field pod, Registry registry) {
    return registry
        .schedulers()
        .stampedOn(pod)
        .or(() -> registry.schedulers().namedBy(pod).stream().findFirst())
        .map(
            provider ->
                new GroupKey(
                    provider,
                    Meta.namespace(pod),
                    pod.annotation(Keys.POD_GROUP_NAME).textOr(provider.groupNameOn(pod).text())))
        .filter(key -> !key.name.isEmpty());
  }

  /** The groups that a pod has a bearing on: its own, and that of the workers that follow it. */
  public static List<GroupKey> concerning(Field pod, Registry registry) {
    return namedBy(pod, registry)
        .map(own -> Stream.concat(Stream.of(own), own.ofFollowers(pod, registry).stream()).toList())
        .orElse(List.of());
  }

  /** The workers' group, for a leader in this group that forms a gang apart from them. */
  private Optional<GroupKey> ofFollowers(Field pod, Registry registry) {
    if (!pod.label(Keys.GANG).is(Level.ROLE.toString())) {
      return Optional.empty();
    }
    return GroupMembership.of(pod, registry.membership(pod), name)
        .flatMap(GroupMembership::ofWorkers)
        .map(workers -> new GroupKey(provider, namespace, workers.groupName()));
  }

  public Kind kind() {
    return provider.podGroupKind().orElseThrow();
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
