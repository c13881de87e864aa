package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.model.Gang;
import io.podmuster.model.Level;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The PodGroup that a workload should have now.
 *
 * @param workload null for bare pods
 * @param need without resources where the group is to reserve none
 * @param quorum a minimum that is fixed for the workload's life
 * @param version of the PodGroup's API
 */
public record GroupPlan(
    ReferencePod reference,
    @Nullable Workload workload,
    GroupNeed need,
    OptionalLong quorum,
    String version) {

  /** Empty if no genuine pod needs the group. */
  static Optional<GroupPlan> of(GroupSnapshot snapshot, VerifiedMembers verified, Field group) {
    return verified
        .first()
        .map(
            siblings ->
                new ReferencePod(siblings.sample(), siblings.grouping(), verified.owners(siblings)))
        .or(() -> leaderAhead(snapshot))
        .map(reference -> of(reference, snapshot, verified, group));
  }

  private static GroupPlan of(
      ReferencePod reference, GroupSnapshot snapshot, VerifiedMembers verified, Field group) {
    // Another owner's group, or a predecessor's, says nothing of this workload.
    Field own = reference.ownershipOf(group).isOwn() ? group : Field.ABSENT;
    long storedMinimum = snapshot.key().provider().minimumOf(own).numberOr(0);
    Workload workload =
        reference.grouping().membership().isBare() ? null : adapt(reference, snapshot);
    OptionalLong quorum = OptionalLong.empty();
    GroupNeed need;
    if (workload == null) {
      need = BarePodSizing.need(verified, own, storedMinimum);
    } else {
      Sizing sizing =
          new Sizing(
              new ObservedGroup(verified, reference, storedMinimum, StartRecord.of(own)), workload);
      OptionalLong stated = reference.grouping().resizing().quorum(reference.owners().runner());
      if (stated.isPresent()) {
        quorum = OptionalLong.of(quorum(stated.getAsLong(), sizing.declared(), own));
      }
      need = sizing.need(quorum);
    }
    boolean reserves =
        snapshot.context().settings().gang().minResources()
            && verified.roster().hasActivePods()
            && (workload == null || !workload.definition().lifecycle().isAtRest(workload.object()));
    return new GroupPlan(
        reference, workload, reserves ? need : need.withoutResources(), quorum, snapshot.version());
  }

  /** A leader whose workers will come to this group, so that it is there when they do. */
  private static Optional<ReferencePod> leaderAhead(GroupSnapshot snapshot) {
    for (Field leader : snapshot.roster().leadersAhead()) {
      Optional<ReferencePod> reference =
          snapshot
              .context()
              .registry()
              .membership(leader)
              .flatMap(member -> new GroupMembership(member, Level.ROLE).ofWorkers())
              .map(
                  grouping ->
                      new ReferencePod(
                          leader,
                          grouping,
                          OwnerChain.of(leader, grouping.membership(), snapshot.context())))
              .filter(
                  each ->
                      each.owners().isSound()
                          && each.grouping()
                              .resizing()
                              .expectsFollowers(leader, each.owners().runner()));
      if (reference.isPresent()) {
        return reference;
      }
    }
    return Optional.empty();
  }

  private static Workload adapt(ReferencePod reference, GroupSnapshot snapshot) {
    WorkloadKind kind = reference.grouping().membership().kind();
    boolean byChild = kind.has(Trait.SIZED_BY_CHILD);
    return snapshot
        .context()
        .adapt(
            byChild ? kind.children().get(0) : kind.api(),
            byChild ? reference.owners().nearest() : reference.owners().runner(),
            snapshot.key().namespace())
        .get(0);
  }

  private static long quorum(long stated, Gang gang, Field group) {
    long stored = group.annotation(StoredFormat.QUORUM).numberInText().orElse(0);
    return stored > 0 ? stored : gang.quorum(stated);
  }

  public Gang gang() {
    return need.gang();
  }

  /**
   * One for each role. Real pods come first: admission may have given them what no template has.
   */
  public List<Field> pods() {
    return gang().parts().stream()
        .map(part -> part.podSet().template())
        .sorted(Comparator.comparing(pod -> Meta.uid(pod).isEmpty()))
        .toList();
  }

  public String priorityClass() {
    return pods().stream().findFirst().orElse(Field.ABSENT).get("spec", "priorityClassName").text();
  }

  Field owner() {
    return reference.owners().top();
  }
}
