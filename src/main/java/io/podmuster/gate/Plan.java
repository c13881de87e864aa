package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.workload.Adapters;
import io.podmuster.workload.Lifecycle;
import io.podmuster.workload.Submission;
import io.podmuster.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The PodGroup that a workload should have now.
 *
 * @param workload null for bare pods
 * @param need without resources where the group is to reserve none
 * @param quorum a MiniCluster's, which is fixed for its life
 */
record Plan(Anchor anchor, @Nullable Workload workload, Need need, OptionalLong quorum) {

  /** Empty if no genuine pod needs the group. */
  static Optional<Plan> of(Snapshot snapshot, Census census, Field group) {
    return census
        .first()
        .map(cohort -> new Anchor(cohort.sample(), cohort.seat(), census.lineage(cohort)))
        .or(() -> sponsor(snapshot))
        .map(anchor -> of(anchor, snapshot, census, group));
  }

  private static Plan of(Anchor anchor, Snapshot snapshot, Census census, Field group) {
    // Another owner's group, or a predecessor's, says nothing of this workload.
    Field own = Ownership.of(group, anchor.lineage()).isOwn() ? group : Field.ABSENT;
    long storedMinimum = GroupLink.minimum(snapshot.key().provider(), own).numberOr(0);
    Workload workload = anchor.seat().hasShape(Kinds.POD) ? null : adapt(anchor, snapshot);
    OptionalLong quorum = OptionalLong.empty();
    Need need;
    if (workload == null) {
      need = BarePods.need(census, own, storedMinimum);
    } else {
      Sizing sizing = new Sizing(census, anchor, workload, own);
      if (anchor.seat().hasShape(Kinds.MINI_CLUSTER)) {
        quorum = OptionalLong.of(quorum(anchor, sizing.declared(), own));
      }
      need = sizing.need(storedMinimum, quorum);
    }
    boolean reserves =
        snapshot.settings().gang().minResources()
            && census.roster().hasActivePods()
            && (workload == null || !Lifecycle.isAtRest(workload.object()));
    return new Plan(anchor, workload, reserves ? need : need.withoutResources(), quorum);
  }

  /** A leader whose workers will come to this group, so that it is there when they do. */
  private static Optional<Anchor> sponsor(Snapshot snapshot) {
    for (Field leader : snapshot.roster().sponsors()) {
      Optional<Anchor> anchor =
          Membership.of(leader)
              .flatMap(member -> new Seat(member, Level.ROLE).ofWorkers())
              .map(
                  seat ->
                      new Anchor(
                          leader, seat, Lineage.of(leader, seat.membership(), snapshot.cluster())))
              .filter(each -> each.lineage().isSound() && expectsWorkers(each));
      if (anchor.isPresent()) {
        return anchor;
      }
    }
    return Optional.empty();
  }

  private static boolean expectsWorkers(Anchor leader) {
    Field template =
        leader.lineage().runner().get("spec", "leaderWorkerTemplate", "workerTemplate");
    return leader.pod().annotation(LwsKeys.SIZE).numberInText().orElse(1) > 1
        && Level.of(template).equals(Optional.of(Level.ROLE))
        && Pods.scheduler(template).equals(Pods.scheduler(leader.pod()));
  }

  /** A MiniCluster's spec may be stalled or about to be clamped, so its Job is what counts. */
  private static Workload adapt(Anchor anchor, Snapshot snapshot) {
    boolean flux = anchor.seat().hasShape(Kinds.MINI_CLUSTER);
    Submission submission =
        new Submission(
            flux ? Kinds.JOB : anchor.seat().membership().shape(),
            flux ? anchor.lineage().nearest() : anchor.lineage().runner(),
            snapshot.key().namespace(),
            snapshot.cluster(),
            snapshot.settings());
    return Adapters.adapt(submission).get(0);
  }

  private static long quorum(Anchor anchor, Gang gang, Field group) {
    return LongStream.of(
            group.annotation(StoredFormat.QUORUM).numberInText().orElse(0),
            gang.minCount().numberInText().orElse(0),
            anchor.lineage().runner().get("spec", "minSize").numberOr(0),
            gang.firstWave())
        .filter(count -> count > 0)
        .findFirst()
        .orElse(1);
  }

  Gang gang() {
    return need.gang();
  }

  /**
   * One for each role. Real pods come first: admission may have given them what no template has.
   */
  List<Field> pods() {
    return gang().parts().stream()
        .map(part -> part.podSet().template())
        .sorted(Comparator.comparing(pod -> Meta.uid(pod).isEmpty()))
        .toList();
  }

  String priorityClass() {
    return pods().stream().findFirst().orElse(Field.ABSENT).get("spec", "priorityClassName").text();
  }

  Field owner() {
    return anchor.lineage().top();
  }
}
