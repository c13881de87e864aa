package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Membership;
import io.podmuster.model.PodSet;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Subject;
import java.util.ArrayList;
import java.util.List;

/** Which pods of a workload are sent to a site. */
public final class OffloadedPods {
  private OffloadedPods() {}

  /** The pod sets whose templates name an endpoint. Together they are one group. */
  public static List<PodSet> of(Workload workload) {
    List<PodSet> sets = new ArrayList<>(0);
    for (PodSet set : workload.podSets()) {
      if (endpoint(set).isPresent() && !workload.runner().has(Trait.ONCE_UNKNOWN)) {
        sets.add(set);
      }
    }
    return sets;
  }

  static Field endpoint(PodSet set) {
    return set.template().label(Keys.OFFLOAD);
  }

  /** A lone pod is judged as a member of the workload that its labels and owner show. */
  static WorkloadKind runner(Subject subject) {
    Workload workload = subject.workload();
    return workload.is(Kinds.POD)
        ? runnerOf(workload.object(), subject.registry())
        : workload.runner();
  }

  static WorkloadKind runnerOf(Field pod, Registry registry) {
    return registry
        .membership(pod)
        .map(Membership::kind)
        .orElseGet(() -> registry.definitionOf(Kinds.POD));
  }
}
