package io.podmuster.gate;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gang.Membership;
import io.podmuster.gang.Ranks;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The gate's one decision. It keeps two promises: no pod is released before its group exists, and
 * every member is released once it does. Each decision goes one step, and the next one starts from
 * what the cluster then shows, so any may be repeated, lost, or made by two leaders.
 */
public final class Decider {
  /** The most pods that one decision releases, after which other groups have their turn. */
  public static final int BATCH = 32;

  /** The most pods of a group that are told what they wait for. Its owner is told too. */
  private static final int MOST_TOLD = 64;

  /** Long enough for an operator to recreate its pods, which then find their group in place. */
  private static final Duration UNUSED_FOR = Duration.ofSeconds(5);

  /** Long enough for a scheduler to bind the released pods of a gang, if it is going to. */
  private static final Duration DEADLOCKED_FOR = Duration.ofSeconds(30);

  private static final String PROTECTION = "scheduling.k8s.io/podgroup-protection";

  private final Snapshot snapshot;
  private final GroupKey key;
  private final Roster roster;
  private final ClusterView cluster;
  private final Census census;
  private final String version;
  private final PodGroupProvider provider;
  private final List<Action> actions = new ArrayList<>();

  private Decider(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.key = snapshot.key();
    this.roster = snapshot.roster();
    this.cluster = snapshot.cluster();
    this.census = new Census(roster, cluster);
    this.version = cluster.servedVersion(key.kind()).orElse(key.kind().versions().get(0));
    this.provider = PodGroupProvider.of(key.provider(), version);
  }

  public static List<Action> decide(Snapshot snapshot) {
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
    } else if (roster.isEmpty()) {
      // A MiniCluster's group is the only record of its quorum.
      if (StoredFormat.isPodmusters(group) && group.annotation(StoredFormat.QUORUM).isAbsent()) {
        actions.add(new Action.Delete(group, UNUSED_FOR));
      }
    } else {
      Plan plan = Plan.of(snapshot, census, group).orElse(null);
      if (plan == null) {
        sortHeld(group.isPresent(), null);
      } else if (group.isAbsent()) {
        create(plan);
      } else {
        use(group, plan);
      }
    }
  }

  /**
   * Held pods keep a native group's finalizer in place, and would wait on themselves for ever. So
   * would a gang of which one part was released just before the deletion and waits for the rest.
   */
  private void outlast(Field group) {
    List<Field> finalizers = group.get("metadata", "finalizers").items();
    if (StoredFormat.isPodmusters(group)
        && !roster.held().isEmpty()
        && !roster.hasBoundPods()
        && finalizers.stream().anyMatch(finalizer -> finalizer.is(PROTECTION))) {
      ObjectNode patch = StoredFormat.patchOf(group);
      ArrayNode kept = patch.withObjectProperty("metadata").putArray("finalizers");
      finalizers.stream()
          .filter(each -> !each.is(PROTECTION))
          .forEach(each -> kept.add(each.node()));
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

  private void create(Plan plan) {
    if (!plan.size().exists()) {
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
      ObjectNode annotations = group.withObject("/metadata/annotations");
      plan.quorum().ifPresent(size -> annotations.put(StoredFormat.QUORUM, Long.toString(size)));
      if (!provider.madeWith(plan).isEmpty()) {
        annotations.put(StoredFormat.MADE_WITH, provider.madeWith(plan));
      }
      group.set("spec", provider.spec(plan, cluster));
      actions.add(new Action.Create(key.kind(), group));
    }
    hold(plan.owner(), Reason.WAITING_FOR_POD_GROUP, "which Podmuster is creating");
  }

  private void use(Field group, Plan plan) {
    switch (Ownership.of(group, plan.anchor().lineage())) {
      case OWN -> follow(group, plan);
      case UNREADABLE -> sortHeld(true, plan);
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
        releaseGuests();
        tell(
            plan.owner(),
            entry -> entry.cohort() != null,
            Reason.CONFLICT,
            "but a PodGroup of that name "
                + describeOwner(group)
                + ", so Podmuster neither uses nor changes it; delete it, or rename the workload");
      }
    }
  }

  private void follow(Field group, Plan plan) {
    Size stored = Size.of(key.provider(), group);
    ObjectNode resize = provider.resize(stored, plan.size());
    boolean frozen = !resize.isEmpty() && !provider.canResize();
    boolean misplaced =
        !group.annotation(StoredFormat.MADE_WITH).text().equals(provider.madeWith(plan));
    // What cannot be changed can still be replaced, as long as no scheduler has seen a member.
    if ((frozen || misplaced)
        && !roster.held().isEmpty()
        && !roster.hasPodsPastGate()
        && plan.quorum().isEmpty()) {
      replace(group, plan);
      return;
    }
    if (frozen) {
      actions.add(immutable(group, plan, stored));
    } else if (!resize.isEmpty()) {
      actions.add(
          new Action.Patch(key.kind(), group, StoredFormat.patchOf(group).set("spec", resize)));
    }
    sortHeld(true, plan);
    actions.addAll(provider.maintain(plan, cluster));
  }

  private void replace(Field group, Plan plan) {
    actions.add(new Action.Delete(group, Duration.ZERO));
    hold(plan.owner(), Reason.WAITING_FOR_POD_GROUP, "which Podmuster is replacing");
  }

  private Action immutable(Field group, Plan plan, Size stored) {
    long wanted = plan.size().minimum();
    return new Action.Notice(
        List.of(plan.owner().or(group)),
        Reason.MINIMUM_IMMUTABLE,
        "The minimum of %s should now be %d, but stays %d: %s does not allow it to change. %s"
            .formatted(
                key.describe(),
                wanted,
                stored.minimum(),
                key.kind().apiVersion(version),
                wanted < stored.minimum()
                    ? "A new pod may stay Pending until all pods of the group are recreated."
                    : "Pods beyond it are scheduled one by one."));
  }

  /** Releases the pods that may go, and tells the others why not. A plan means a usable group. */
  private void sortHeld(boolean exists, @Nullable Plan plan) {
    Map<String, List<Field>> strays = new LinkedHashMap<>();
    int released = 0;
    for (Roster.Entry entry : roster.held()) {
      Cohort cohort = entry.cohort();
      String fault = cohort == null ? "" : census.lineage(cohort).fault();
      if (!fault.isEmpty()) {
        strays.computeIfAbsent(fault, unused -> new ArrayList<>()).add(entry.pod());
      } else if (exists) {
        actions.add(new Action.Release(entry.pod(), rank(entry, plan)));
        released++;
      }
      // Members may stand in line behind strays; without a plan there are none to look for.
      if (released == BATCH || (!exists && released + strays.size() > MOST_TOLD)) {
        break;
      }
    }
    strays.entrySet().stream()
        .limit(MOST_TOLD)
        .forEach(each -> stray(each.getValue(), each.getKey()));
    if (!exists) {
      tell(
          Field.ABSENT,
          entry -> entry.cohort() == null,
          Reason.WAITING_FOR_POD_GROUP,
          "which does not exist yet and is not Podmuster's to make");
    }
  }

  private void stray(List<Field> pods, String fault) {
    actions.add(
        new Action.Notice(
            pods.subList(0, Math.min(pods.size(), MOST_TOLD)),
            Reason.OWNER_NOT_VERIFIED,
            "The pod is kept out of " + key.describe() + ", because " + fault + "."));
  }

  private void releaseGuests() {
    roster.held().stream()
        .filter(entry -> entry.cohort() == null)
        .limit(BATCH)
        .forEach(entry -> actions.add(new Action.Release(entry.pod(), OptionalLong.empty())));
  }

  private static OptionalLong rank(Roster.Entry entry, @Nullable Plan plan) {
    Field pod = entry.pod();
    Cohort cohort = entry.cohort();
    Workload workload = plan == null ? null : plan.workload();
    if (cohort == null || workload == null || pod.label(Keys.RANK).isPresent()) {
      return OptionalLong.empty();
    }
    return Membership.of(pod)
        .map(member -> Ranks.of(pod, member, cohort.seat().level(), workload))
        .orElse(OptionalLong.empty());
  }

  private void hold(Field owner, Reason reason, String clause) {
    tell(owner, entry -> true, reason, clause);
  }

  private void tell(Field owner, Predicate<Roster.Entry> which, Reason reason, String clause) {
    List<Field> about =
        Stream.concat(
                roster.held().stream().limit(MOST_TOLD).filter(which).map(Roster.Entry::pod),
                Stream.of(owner).filter(Field::isPresent))
            .toList();
    if (!about.isEmpty()) {
      actions.add(
          new Action.Notice(about, reason, "Waiting for " + key.describe() + ", " + clause + "."));
    }
  }

  private static String describeOwner(Field group) {
    Field owner = Meta.controller(group);
    return owner.isAbsent()
        ? "was made by someone else"
        : "belongs to " + owner.get("kind").text() + " " + owner.get("name").text();
  }
}
