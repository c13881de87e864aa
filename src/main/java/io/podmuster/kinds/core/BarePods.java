package io.podmuster.kinds.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Ordinals;
import io.podmuster.kube.Pods;
import io.podmuster.model.Count;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.Offloading;
import io.podmuster.model.PodSet;
import io.podmuster.model.Position;
import io.podmuster.model.Roles;
import io.podmuster.model.Submission;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A pod that is judged by itself. If it is of no known workload, it joins a gang by name. */
final class BarePods {
  static final WorkloadKind POD =
      Core.kind(Kinds.POD, BarePods::adapt)
          .withShortNames("po")
          .withFieldTypes(FieldTypes.ANY.describing("Pod", ""))
          .withDefaults(BarePods::fillDefaults)
          .withLifecycle(Lifecycle.USUAL.runningWhen(Pods::hasNode))
          .withPods(BarePods::identify)
          .withOffloading(Offloading.EQUALS);

  private BarePods() {}

  private static List<Workload> adapt(Submission submission) {
    Field pod = submission.object();
    PodSet set = PodSet.of(Roles.MAIN, pod, pod, new Count(1, FieldPath.of("metadata", "name")));
    return List.of(
        submission.workload(
            List.of(submission.context().registry().isHelper(pod) ? set.asHelper() : set)));
  }

  /** Such a pod may state its own role and rank. */
  private static Optional<Membership> identify(WorkloadKind kind, Field pod) {
    String name = pod.label(Keys.GANG_NAME).textOr(KueueKeys.podGroupName(pod).text());
    if (name.isEmpty()) {
      return Optional.empty();
    }
    OptionalLong index =
        Ordinals.parse(pod.label(Keys.RANK).or(pod.label(KueueKeys.POD_GROUP_POD_INDEX)).text());
    return Optional.of(
        Membership.of(
            kind, name, pod.label(Keys.ROLE).textOr(Roles.MAIN), Position.inWorkload(index)));
  }

  /** Limits stand in for missing requests in a pod, but not in a template. */
  private static void fillDefaults(ObjectNode pod) {
    JsonNode spec = pod.path("spec");
    Core.fillPodSpec(spec);
    for (String list : List.of("containers", "initContainers")) {
      for (JsonNode container : spec.path(list)) {
        if (container.get("resources") instanceof ObjectNode resources
            && resources.get("limits") instanceof ObjectNode limits) {
          Defaults.mappingAt(resources, "requests")
              .ifPresent(requests -> limits.forEachEntry(requests::putIfAbsent));
        }
      }
    }
  }
}
