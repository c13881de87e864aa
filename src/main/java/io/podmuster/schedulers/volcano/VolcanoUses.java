package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.model.Gang;
import io.podmuster.model.GangFlag;
import io.podmuster.model.Gangs;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The PodGroups that a workload will put into Volcano queues. */
record VolcanoUses(List<Use> all, boolean byOperator) {

  /**
   * @param at the field that names the queue, or would
   * @param minResources what the group needs before Volcano enqueues it
   */
  record Use(Field at, String name, Lookup queue, Supplier<Resources> minResources) {
    /** Volcano makes its default queue by itself, so files rarely hold it. */
    boolean isMissing() {
      return queue.isAbsent() && !name.equals(VolcanoQueue.DEFAULT);
    }
  }

  static List<Use> of(Subject subject) {
    return subject.derive(VolcanoUses.class, VolcanoUses::read).all();
  }

  private static VolcanoUses read(Subject subject) {
    return operatorsGroup(subject)
        .map(use -> new VolcanoUses(List.of(use), true))
        .orElseGet(() -> new VolcanoUses(otherGroups(subject), false));
  }

  private static List<Use> otherGroups(Subject subject) {
    Workload workload = subject.workload();
    if (workload.is(Volcano.POD_GROUP)) {
      return List.of(
          use(
              subject,
              workload.spec().get("queue"),
              () -> Resources.of(workload.spec().get("minResources"))));
    }
    if (!Lists.any(workload.podSets(), set -> Volcano.runs(set, subject))) {
      return List.of();
    }
    List<Use> uses = new ArrayList<>();
    for (Level level : Level.values()) {
      for (Gang gang : Gangs.at(level, workload)) {
        PodSet first = gang.parts().get(0).podSet();
        if (Volcano.runs(first, subject) && gang.firstWave() > 0) {
          uses.add(
              use(
                  subject,
                  queueOfGang(Lists.map(gang.parts(), Gang.Part::podSet), subject),
                  gang::largestMinResources));
        }
      }
    }
    for (PodSet set : workload.podSets()) {
      // Volcano makes a group for these pods by itself. One that they name has its own queue.
      if (Volcano.runs(set, subject)
          && set.total() > 0
          && Level.of(set.template()).isEmpty()
          && Volcano.SCHEDULER.groupNameOn(set.template()).isAbsent()) {
        uses.add(
            use(
                subject,
                VolcanoQueue.annotationOn(set.template()),
                () -> Resources.ofPod(set.template())));
      }
    }
    return uses;
  }

  /** The group that the workload's own operator makes. It may set the scheduler's name too. */
  private static Optional<Use> operatorsGroup(Subject subject) {
    Workload workload = subject.workload();
    OperatorGroups.Policy policy = workload.operatorGroups().policy();
    GangFlag flag = workload.operatorGroups().flag().orElse(null);
    List<PodSet> sets = workload.members();
    boolean made;
    if (flag != null && flag.isDeclared()) {
      made =
          flag.group().equals(Optional.of(Volcano.SCHEDULER))
              && Lists.any(sets, set -> Volcano.runs(set, subject));
    } else {
      made =
          !policy.queue().text().isEmpty()
              && Lists.all(
                  sets, set -> Level.of(set.template()).orElse(Level.EXISTING) == Level.EXISTING)
              && Lists.any(
                  sets,
                  set ->
                      Volcano.runs(set, subject)
                          || (flag != null
                              && Pods.scheduler(set.template()).equals(Pods.DEFAULT_SCHEDULER)));
    }
    return made
        ? Optional.of(use(subject, policy.queue(), () -> minResources(workload, policy)))
        : Optional.empty();
  }

  private static Resources minResources(Workload workload, OperatorGroups.Policy policy) {
    if (policy.resources().isPresent()) {
      return Resources.of(policy.resources());
    }
    List<Gang.Part> parts = new ArrayList<>();
    for (PodSet set : workload.members()) {
      long pods =
          workload.runner().replicas() == WorkloadKind.Replicas.OF_ALL_ROLES
              ? Math.min(set.total(), set.count().value())
              : set.total();
      if (workload.elasticity() == Workload.Elasticity.AUTOSCALED) {
        pods = Math.min(pods, set.least());
      }
      parts.add(new Gang.Part(set, pods, pods));
    }
    Gang gang = new Gang("", parts);
    return gang.minResources(Math.max(0, policy.minimum().numberOr(gang.size())));
  }

  private static Use use(Subject subject, Field at, Supplier<Resources> minResources) {
    return use(subject, VolcanoQueue.statedAt(at, namespace(subject)), minResources);
  }

  private static Use use(Subject subject, VolcanoQueue queue, Supplier<Resources> minResources) {
    return new Use(
        queue.at(), queue.name(), subject.lookup(Volcano.QUEUE, queue.name()), minResources);
  }

  private static Field namespace(Subject subject) {
    return subject
        .lookup(Kinds.NAMESPACE, subject.workload().namespace())
        .found()
        .orElse(Field.ABSENT);
  }

  /** Whether a pod set goes to a Volcano queue that it or its workload names. */
  static boolean namesQueue(Subject subject, PodSet set) {
    VolcanoUses uses = subject.derive(VolcanoUses.class, VolcanoUses::read);
    if (uses.byOperator()) {
      return !uses.all().get(0).at().text().isEmpty();
    }
    return Volcano.runs(set, subject)
        && (!VolcanoQueue.annotationOn(set.template()).text().isEmpty()
            || (Level.of(set.template()).isPresent()
                && !queueOfGang(List.of(set), subject).at().text().isEmpty())
            || subject.derive(QueuedGangs.class, QueuedGangs::read).roles().contains(set.role()));
  }

  /**
   * The setting of an operator's gang flag, where the workload names a queue that only this flag
   * would lead to and nobody has declared it.
   */
  static Optional<String> undeclaredFlag(Subject subject) {
    return subject
        .workload()
        .operatorGroups()
        .flag()
        .filter(
            flag ->
                !flag.isDeclared()
                    && subject.derive(VolcanoUses.class, VolcanoUses::read).byOperator())
        .map(flag -> flag.option().setting());
  }

  /** The roles whose gang has a queue, which one role may name for all. */
  private record QueuedGangs(Set<String> roles) {
    static QueuedGangs read(Subject subject) {
      Workload workload = subject.workload();
      return new QueuedGangs(
          Stream.of(Level.values())
              .flatMap(level -> Gangs.at(level, workload).stream())
              .map(gang -> gang.parts().stream().map(Gang.Part::podSet).toList())
              .filter(sets -> queueOfGang(sets, subject).isNamed())
              .flatMap(sets -> sets.stream().map(PodSet::role))
              .collect(Collectors.toSet()));
    }
  }

  private static VolcanoQueue queueOfGang(List<PodSet> sets, Subject subject) {
    Workload workload = subject.workload();
    return VolcanoQueue.ofGang(
        Lists.map(sets, PodSet::template),
        List.of(workload.body(), workload.object()),
        workload.operatorGroups().policy().queueOfAnyGroup(),
        namespace(subject));
  }
}
