package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.KueueKeys;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Membership;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The group that a pod is shown under.
 *
 * @param podGroup the kind of its PodGroup; empty for a group that has no such object
 * @param name empty for a pod in no group
 */
record ShownGroup(Optional<Kind> podGroup, String noun, String name) {

  static ShownGroup podGroup(Kind kind, String name) {
    return new ShownGroup(Optional.of(kind), "PodGroup", name);
  }

  static Map<ShownGroup, List<Field>> divide(List<Field> pods, Registry registry) {
    return pods.stream()
        .collect(
            Collectors.groupingBy(
                pod -> of(pod, registry), LinkedHashMap::new, Collectors.toList()));
  }

  static ShownGroup of(Field pod, Registry registry) {
    Optional<Kind> stamped =
        registry.schedulers().stampedOn(pod).flatMap(GangScheduler::podGroupKind);
    if (stamped.isPresent()) {
      return podGroup(stamped.get(), pod.annotation(Keys.POD_GROUP_NAME).text());
    }
    for (GangScheduler scheduler : registry.schedulers().all()) {
      String name = scheduler.groupNameOn(pod).text();
      if (!name.isEmpty()
          && scheduler.podGroupKind().isPresent()
          && !scheduler.has(GangScheduler.Feature.WORKS_WITHOUT_POD_GROUP)) {
        return podGroup(scheduler.podGroupKind().get(), name);
      }
    }
    if (pod.label(Keys.GROUP).isPresent()) {
      return new ShownGroup(Optional.empty(), "Group", pod.label(Keys.GROUP).text());
    }
    Membership member = registry.membership(pod).orElse(null);
    if (member != null
        && member.kind().replicas() == WorkloadKind.Replicas.OF_ALL_ROLES
        && !member.replica().isEmpty()) {
      return new ShownGroup(
          Optional.empty(), "Replica", member.workload() + "-" + member.replica());
    }
    return new ShownGroup(Optional.empty(), "Pod group", KueueKeys.podGroupName(pod).text());
  }
}
