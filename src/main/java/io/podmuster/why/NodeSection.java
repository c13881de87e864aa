package io.podmuster.why;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.Misfit;
import io.podmuster.fit.Need;
import io.podmuster.fit.Nodes;
import io.podmuster.fit.PodFit;
import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.judge.MeteredView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.Context;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Subject;
import io.podmuster.rules.fit.FitFacts;
import io.podmuster.rules.fit.Needs;
import io.podmuster.text.Plural;
import io.podmuster.why.Cause.Stage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What the fit engine says of the pods that have no node: whether they could ever be placed, and
 * whether they can now.
 */
final class NodeSection {
  private static final int MOST_SHOWN = 5;

  /** What Cluster Autoscaler and Karpenter record when they add a node for a pod. */
  private static final Set<String> SCALE_UP = Set.of("TriggeredScaleUp", "Nominated");

  private static final String NO_SCALE_UP = "NotTriggerScaleUp";

  private final WorkloadState snapshot;
  private final Context metered;
  private final List<Cause> causes;
  private final Set<String> ifEmpty = new LinkedHashSet<>();
  private final Set<String> now = new LinkedHashSet<>();

  private NodeSection(WorkloadState snapshot, List<Cause> causes) {
    this.snapshot = snapshot;
    this.metered = snapshot.context().with(new MeteredView(snapshot.cluster()));
    this.causes = causes;
  }

  static List<Branch> describe(WorkloadState snapshot, List<Cause> causes) {
    NodeSection section = new NodeSection(snapshot, causes);
    List<Unplaced> groups = Unplaced.of(snapshot);
    for (Unplaced pods : groups) {
      Optional<FreeRoom> room = section.withinBudget(() -> section.fit(pods), Optional.empty());
      room.ifPresent(free -> section.now.add(free.line()));
      Unscheduled.explain(pods, room, causes);
    }
    if (!groups.isEmpty() || snapshot.lacksPods() || !snapshot.podsAreKnown()) {
      List<PodSet> unmade = snapshot.incompleteSets();
      section.withinBudget(() -> section.fitTemplates(unmade), false);
    }
    return Lists.concat(
        branch("Nodes, if they were empty", section.ifEmpty),
        branch("Nodes, as they are now", section.now));
  }

  /**
   * The engine gets what it would in a review. What is too costly to fit is not called impossible.
   */
  private <T> T withinBudget(Supplier<T> task, T otherwise) {
    return Work.on(snapshot.family().top())
        .get(() -> Work.attempt(Work.Share.WARNINGS, task, otherwise));
  }

  private static List<Branch> branch(String title, Set<String> lines) {
    return lines.isEmpty()
        ? List.of()
        : List.of(
            new Branch(
                title,
                Branch.atMost(MOST_SHOWN, lines.stream().map(Branch::leaf).toList(), "line")));
  }

  /** The free room, for released pods that could fit and on nodes that are known. */
  private Optional<FreeRoom> fit(Unplaced pods) {
    Capacity capacity = Capacity.of(workloadOf(pods), metered).orElse(null);
    if (capacity == null) {
      return Optional.empty();
    }
    // A pod that has a node proves that the scheduler has its own way with a resource.
    List<PodSet> unproven =
        pods.shapes().stream()
            .filter(
                shape ->
                    shape.waiting() > 0
                        && (shape.placed() == 0
                            || capacity
                                .fitOf(shape.set())
                                .flatMap(PodFit::misfit)
                                .filter(Misfit::certain)
                                .isPresent()))
            .map(PodShape::set)
            .toList();
    List<Misfit> misfits =
        capacity.misfits(unproven, Work.uncounted(pods::whole).stream().toList());
    misfits.forEach(misfit -> ifEmpty.add(misfit.message()));
    describe(pods.waitingSets(), capacity);
    if (!misfits.isEmpty()) {
      causes.add(never(misfits.get(0), stageOf(misfits.get(0)), capacity.doubt()));
      return Optional.empty();
    }
    if (Lists.any(
        pods.waitingSets(),
        set -> capacity.fitOf(set).filter(fit -> fit.misfit().isEmpty()).isEmpty())) {
      return Optional.empty();
    }
    besideOwnPods(pods, capacity).ifPresent(causes::add);
    return Work.uncounted(() -> pods.released().isEmpty())
        ? Optional.empty()
        : Optional.of(FreeRoom.of(pods, capacity));
  }

  private Workload workloadOf(Unplaced pods) {
    List<Workload> workloads = snapshot.workloads();
    return workloads.size() == 1 && !workloads.get(0).podSets().isEmpty()
        ? workloads.get(0)
        : WorkloadState.adapt(pods.group().active().get(0), metered).get(0);
  }

  private void describe(List<PodSet> sets, Capacity capacity) {
    for (PodSet set : sets) {
      capacity
          .fitOf(set)
          .filter(fit -> fit.misfit().isEmpty())
          .ifPresent(
              fit ->
                  ifEmpty.add(
                      "%s: fits %d of %s"
                          .formatted(
                              PodShape.nameOf(set),
                              fit.nodeCount(),
                              Plural.of(capacity.nodes().size(), "node"))));
    }
  }

  /** Pods that have a node stay there, so the others must fit around them. */
  private Optional<Cause> besideOwnPods(Unplaced pods, Capacity capacity) {
    List<Field> own = Work.uncounted(() -> pods.ownPodsStay() ? pods.ownPlaced() : List.of());
    if (own.isEmpty()) {
      return Optional.empty();
    }
    Nodes left = Work.uncounted(() -> capacity.nodes().beside(own));
    if (capacity.on(left).misfit(pods.next()).isEmpty()) {
      return Optional.empty();
    }
    String what =
        "%s beside the workload's %s"
            .formatted(
                Shortage.of(pods, capacity, left).describe(), Plural.of(own.size(), "placed pod"));
    if (Work.uncounted(snapshot::isMakingRoom)) {
      return Optional.of(
          new Cause(
              Stage.ROOM,
              what,
              "if the rollout does not go on, see why its new pods are not ready or its old ones do not end"));
    }
    if (snapshot.hasSurplus()) {
      // Pods that are ready may still have to stay so for minReadySeconds.
      return Optional.of(
          never(
              Stage.LIKELY_IMPOSSIBLE,
              what,
              "let the rollout remove old pods first, or add nodes",
              capacity.doubt()));
    }
    String fix =
        !pods.group().placed().isEmpty() && pods.group().needsMorePlaced(snapshot.runner())
            ? "restart the workload so that its pods are placed anew, make it smaller, or add nodes"
            : "run fewer pods at once, or add nodes";
    return Optional.of(never(Stage.NO_NODE, what, fix, capacity.doubt()));
  }

  /** Covers the pods that do not exist yet, and what ties several groups together. */
  private boolean fitTemplates(List<PodSet> unmade) {
    boolean begun =
        Lists.any(snapshot.groups(), group -> !group.placed().isEmpty() || group.succeeded() > 0);
    for (Workload workload : snapshot.workloads()) {
      if (workload.is(Kinds.POD)) {
        continue;
      }
      Subject subject = new Subject(workload, Optional.empty(), metered);
      FitFacts facts = FitFacts.of(subject);
      Capacity capacity = facts.capacity().orElse(null);
      if (capacity == null) {
        continue;
      }
      if (snapshot.activePods() == 0) {
        facts.misfits().forEach(misfit -> ifEmpty.add(misfit.message()));
        describe(unmade, capacity);
        facts.misfits().stream()
            .filter(misfit -> misfit.together() != Need.Tie.BATCH)
            .forEach(misfit -> causes.add(never(misfit, stageOf(misfit), facts.doubt())));
      } else if (facts.doubt().isEmpty()) {
        // Once a gang has begun, its PodGroup's minimum counts, and not the spec's.
        List<Need> needs =
            Lists.filter(
                Needs.of(subject),
                need ->
                    switch (need.tie()) {
                      case GANG -> !begun;
                      case PEERS -> snapshot.pods(PodState.SUCCEEDED) == 0;
                      case SERVICE -> true;
                      case BATCH -> false;
                    });
        capacity.misfits(unmade, needs).stream()
            .filter(unused -> capacity.doubt().isEmpty())
            .forEach(
                misfit -> {
                  ifEmpty.add(misfit.message());
                  causes.add(never(misfit, stageOf(misfit), Optional.empty()));
                });
      }
    }
    return true;
  }

  /** Pods that end may be content to run in turns, unless the scheduler holds them as a gang. */
  private Stage stageOf(Misfit misfit) {
    return misfit.together() == Need.Tie.GANG || snapshot.runsForEver()
        ? Stage.NO_NODE
        : Stage.LIKELY_IMPOSSIBLE;
  }

  private Cause never(Misfit misfit, Stage stage, Optional<String> doubt) {
    return never(
        stage,
        Texts.clause(misfit.message()).replace("can never be scheduled", "fits no node"),
        Texts.clause(misfit.fix()),
        doubt);
  }

  /** The autoscaler's latest word outranks what can be guessed from its objects. */
  private Cause never(Stage stage, String what, String fix, Optional<String> doubt) {
    String latest =
        Work.uncounted(
            () ->
                snapshot.events().stream()
                    .map(event -> event.get("reason").text())
                    .filter(reason -> SCALE_UP.contains(reason) || reason.equals(NO_SCALE_UP))
                    .findFirst()
                    .orElse(""));
    if (SCALE_UP.contains(latest)) {
      return new Cause(
          Stage.NODES_TO_COME, what, "wait for the nodes that the autoscaler is adding");
    }
    if (latest.equals(NO_SCALE_UP)) {
      return new Cause(
          stage, CauseCode.NEVER_FITS, what + ", and the autoscaler will add no node", fix);
    }
    return doubt
        .map(
            reason ->
                new Cause(
                    Stage.NODES_TO_COME,
                    what + ", but " + reason,
                    "if that does not happen, " + fix))
        .orElseGet(() -> new Cause(stage, CauseCode.NEVER_FITS, what, fix));
  }
}
