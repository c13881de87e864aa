package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Subject;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The pods of a workload that one program could span: one replica, or else all of them. */
final class RankGroup {
  private final Subject subject;
  private final Workload workload;
  private final RankSetup setup;
  private final long pods;
  private @Nullable OptionalLong gpus;

  private RankGroup(Subject subject) {
    this.subject = subject;
    this.workload = subject.workload();
    this.setup =
        Lists.first(
                subject.registry().all(RankSetup.class), each -> each.covers(subject.workload()))
            .orElse(RankSetup.NONE);
    this.pods = Lists.sum(workload.members(), this::podsOf);
  }

  static RankGroup of(Subject subject) {
    return subject.derive(RankGroup.class, RankGroup::new);
  }

  RankSetup setup() {
    return setup;
  }

  long pods() {
    return pods;
  }

  long podsOf(PodSet set) {
    return isOneReplica() ? set.count().value() : set.total();
  }

  /** Whether there are several pods, with names by which they can find each other. */
  boolean hasPeers() {
    return pods > 1 && workload.nameUse() != Workload.NameUse.OBJECTS;
  }

  /**
   * Whether the program has no pods but these. A plain Job may get its other ranks from another
   * object, unless its pods meet at the first of them.
   */
  boolean isAllOf(Program program) {
    return workload.elasticity() == Workload.Elasticity.FIXED
        && (workload.nameUse() == Workload.NameUse.SERVICES
            || (hasPeers() && program.mentions(workload.name() + "-0")));
  }

  /** The GPUs of all the pods; empty if those of any container cannot be known. */
  OptionalLong gpus() {
    if (gpus == null) {
      gpus = countGpus();
    }
    return gpus;
  }

  private OptionalLong countGpus() {
    long sum = 0;
    for (PodSet set : workload.members()) {
      for (Field container : set.spec().get("containers").items()) {
        OptionalLong own = VisibleGpus.of(container, set, subject);
        if (own.isEmpty()) {
          return own;
        }
        sum += own.getAsLong() * podsOf(set);
      }
    }
    return OptionalLong.of(sum);
  }

  /** What to call the pods within a sentence. */
  String describe() {
    return isOneReplica() ? "each replica" : "the " + workload.kind();
  }

  private boolean isOneReplica() {
    return workload.runner().replicas() == WorkloadKind.Replicas.OF_ALL_ROLES;
  }
}
