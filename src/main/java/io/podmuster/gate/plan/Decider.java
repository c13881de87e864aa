package io.podmuster.gate.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The gate's one decision. It keeps two promises: no pod is released before its group exists, and
 * every member is released once it does. Each decision goes one step, and the next one starts from
 * what the cluster then shows, so any may be repeated, lost, or made by two leaders.
 */
public final class Decider {
  /** The most pods that one decision releases, after which other groups have their turn. */
  public static final int BATCH = 32;

  /** Long enough for an operator to recreate its pods, which then find their group in place. */
  private static final Duration UNUSED_FOR = Duration.ofSeconds(5);

  /** Long enough for a scheduler to bind the released pods of a gang, if it is going to. */
  private static final Duration DEADLOCKED_FOR = Duration.ofSeconds(30);

  private final GroupSnapshot snapshot;
  private final GroupKey key;
  private final Roster roster;
  private final ClusterView cluster;
  private final VerifiedMembers verified;
  private final HeldPods held;
  private final String version;
  private final PodGroupProvider provider;
  private final List<Action> actions = new ArrayList<>();

  private Decider(GroupSnapshot snapshot) {
    this.snapshot = snapshot;
    this.key = snapshot.key();
    this.roster = snapshot.roster();
    this.cluster = snapshot.cluster();
    this.verified = new VerifiedMembers(roster, snapshot.context());
    this.version = snapshot.version();
    this.held = new HeldPods(verified, snapshot);
    this.provider = roster.provider();
  }

  public static List<Action> decide(GroupSnapshot snapshot) {
    Decider decider = new Decider(snapshot);
    decider.run();
    return List.copyOf(decider.actions);
  }

  private void run() {
    Lookup lookup = cluster.get(key.kind(), key.namespace(), key.name());
    Field group = lookup.found().orElse(Field.ABSENT);
    if (lookup instanceof Lookup.Unknown unknown) {
      hold(Field.ABSENT, Reason.API_UNAVAILABLE, "but " + unknown.why());
    } else if (Meta.isTerminating(group)) {
      outlast(group);
    } else if (!roster.hasActivePods() && roster.leadersAhead().isEmpty()) {
      retire(group);

    } else {
      GroupPlan plan = GroupPlan.of(snapshot, verified, group).orElse(null);
      if (plan == null) {
        dropReservation(group);
        actions.addAll(held.withoutMembers(group.isPresent()));
      } else if (group.isAbsent()) {
        create(plan);
      } else {
        use(group, plan);
      }
    }
  }

  /** Finished pods stay for as long as their owner does, and must keep nothing reserved. */
  private void retire(Field group) {
    if (!StoredFormat.isPodmusters(group)) {
      return;
    }
    update(group, GroupValues.ofIdle(group));
    // A group with a quorum is the only record of that.
    if (!roster.hasUnfinishedPods() && group.annotation(StoredFormat.QUORUM).isAbsent()) {
      actions.add(new Action.Delete(group, UNUSED_FOR));
    }
  }

  /**
   * For a group that only non-members and unverified pods keep. While owners are unread, nobody is
   * unverified.
   */
  private void dropReservation(Field group) {
    if (StoredFormat.isPodmusters(group) && !verified.hasUnreadOwners()) {
      update(group, new GroupValues().minResources(Resources.NONE));
    }
  }

  /**
   * Held pods keep a native group's finalizer in place, and would wait on themselves for ever. So
   * would a gang of which one part was released just before the deletion and waits for the rest.
   */
  private void outlast(Field group) {
    List<Field> finalizers = group.get("metadata", "finalizers").items();
    if (StoredFormat.isPodmusters(group)
        && roster.hasHeldPods()
        && !roster.hasBoundPods()
        && finalizers.stream().anyMatch(this::protects)) {
      ObjectNode patch = StoredFormat.patchOf(group);
      ArrayNode kept = patch.withObjectProperty("metadata").putArray("finalizers");
      finalizers.stream().filter(each -> !protects(each)).forEach(each -> kept.add(each.node()));
      actions.add(
          new Action.Unprotect(
              group, patch, roster.hasPodsPastGate() ? DEADLOCKED_FOR : Duration.ZERO));
    }
    hold(
        Field.ABSENT,
        Reason.TERMINATING,
        "which is being deleted; it can be made anew once it has gone, and a finalizer may keep it"
            + " until the pods that run in it have ended");
  }

  private boolean protects(Field finalizer) {
    return Lists.any(
        roster.registry().schedulers().all(),
        each -> each.pitfalls().protection().filter(finalizer::is).isPresent());
  }

  private void create(GroupPlan plan) {
    if (plan.need().minimum() == 0) {
      hold(
          Field.ABSENT,
          Reason.MINIMUM_UNKNOWN,
          "whose size no pod states; set the annotation " + Keys.MIN_COUNT + " on the pods");
      return;
    }
    actions.addAll(provider.prepare(plan, cluster));
    if (actions.isEmpty()) {
      ObjectNode group =
          StoredFormat.blank(key.kind(), version, key.namespace(), key.name(), plan.owner());
      group.withObject("/metadata/labels").put(Keys.GROUP, key.name());
      GroupValues values = values(plan, Field.ABSENT, provider.minimum(plan, verified), true);
      plan.quorum()
          .ifPresent(size -> values.annotations.put(StoredFormat.QUORUM, Long.toString(size)));
      values.fill(group);

      actions.add(new Action.Create(key.kind(), group));
    }
    hold(plan.owner(), Reason.WAITING_FOR_POD_GROUP, "which Podmuster is creating");
  }

  private void use(Field group, GroupPlan plan) {
    switch (plan.reference().ownershipOf(group)) {
      case OWN -> follow(group, plan);
      case UNREADABLE -> {
        if (canNeverForm(group, plan)) {
          replace(group, plan);
        } else {
          actions.addAll(held.release(plan));
        }
      }
      case ORPHAN -> {
        ObjectNode patch = StoredFormat.patchOf(group);
        patch
            .withObjectProperty("metadata")
            .putArray("ownerReferences")
            .add(StoredFormat.reference(plan.owner()));
        actions.add(new Action.Patch(key.kind(), group, patch));
        hold(plan.owner(), Reason.WAITING_FOR_POD_GROUP, "which Podmuster is giving an owner");
      }
      case PREDECESSOR -> replace(group, plan);
      case FOREIGN -> {
        actions.addAll(held.releaseNonMembers());
        actions.addAll(
            held.holdMembers(
                plan.owner(),
                Reason.CONFLICT,
                "but a PodGroup of that name "
                    + describeOwner(group)
                    + ", so Podmuster neither uses nor changes it; delete it, or rename the workload"));
      }
    }
  }

  /** No more pods come to a group that was made under a former declaration. */
  private boolean canNeverForm(Field group, GroupPlan plan) {
    return plan.reference().grouping().membership().isOfFormerKind()
        && StoredFormat.isPodmusters(group)
        && !roster.hasBoundPods()
        && !roster.hasFinishedPods()
        && verified.activePods() < key.provider().minimumOf(group).numberOr(0);
  }

  private void follow(Field group, GroupPlan plan) {
    long stored = key.provider().minimumOf(group).numberOr(0);
    long wanted = provider.minimum(plan, verified);
    boolean frozen = wanted != stored && !provider.canResize(plan);
    boolean misplaced =
        !group.annotation(StoredFormat.MADE_WITH).text().equals(provider.madeWith(plan, cluster))
            && provider.prepare(plan, cluster).isEmpty();

    // What cannot be changed can still be replaced, as long as no scheduler has seen a member.
    if ((frozen || misplaced)
        && roster.hasHeldPods()
        && !roster.hasPodsPastGate()
        && plan.quorum().isEmpty()) {
      replace(group, plan);
      return;
    }
    // A batch workload that only winds down needs no other minimum.
    if (frozen && (roster.hasUnscheduledPods() || !roster.hasFinishedPods())) {
      actions.add(immutable(group, plan, stored, wanted));
    }
    boolean move = misplaced && provider.canMove() && !roster.hasBoundPods();
    update(group, values(plan, group, frozen ? stored : wanted, move));

    List<Action> releases = held.release(plan);
    actions.addAll(releases);
    if (roster.heldMemberCount() <= BATCH
        && !releases.isEmpty()
        && releases.get(0) instanceof Action.Release first) {
      actions.addAll(provider.afterRelease(group, roster, first.pod()));
    }
    actions.addAll(provider.maintain(plan, cluster));
    actions.addAll(TopologyNotices.of(snapshot, plan, group));
    actions.addAll(new PitfallNotices(snapshot).movedPods(plan.owner().or(group)));
  }

  private GroupValues values(GroupPlan plan, Field group, long minimum, boolean withFixedSpec) {
    GroupValues values =
        provider.values(plan, verified, group, Math.min(minimum, Integer.MAX_VALUE));
    plan.need().startRecord().writeTo(values.annotations);
    if (withFixedSpec) {
      String madeWith = provider.madeWith(plan, cluster);
      values.annotations.put(StoredFormat.MADE_WITH, madeWith.isEmpty() ? null : madeWith);
      values.spec.setAll(provider.fixedSpec(plan, cluster));
    }
    return values;
  }

  private void update(Field group, GroupValues values) {
    values
        .patchFor(group)
        .ifPresent(patch -> actions.add(new Action.Patch(key.kind(), group, patch)));
  }

  private void replace(Field group, GroupPlan plan) {
    actions.add(new Action.Delete(group, Duration.ZERO));
    hold(plan.owner(), Reason.WAITING_FOR_POD_GROUP, "which Podmuster is replacing");
  }

  private Action immutable(Field group, GroupPlan plan, long stored, long wanted) {
    return new Action.Notice(
        List.of(plan.owner().or(group)),
        Reason.MINIMUM_IMMUTABLE,
        "The minimum of %s should now be %d, but stays %d: %s does not allow it to change. %s"
            .formatted(
                key.describe(),
                wanted,
                stored,
                key.kind().apiVersion(version),
                wanted < stored
                    ? "A new pod may stay Pending until all pods of the group are recreated."
                    : "Pods beyond it are scheduled one by one."));
  }

  private void hold(Field owner, Reason reason, String clause) {
    actions.addAll(held.holdAll(owner, reason, clause));
  }

  private static String describeOwner(Field group) {
    Field owner = Meta.controller(group);
    return owner.isAbsent()
        ? "was made by someone else"
        : "belongs to " + owner.get("kind").text() + " " + owner.get("name").text();
  }
}
