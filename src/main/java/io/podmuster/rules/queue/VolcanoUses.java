package io.podmuster.rules.queue;

import io.podmuster.gang.Gang;
import io.podmuster.gang.Gangs;
import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.gang.VolcanoQueue;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFlag;
import io.podmuster.settings.GangFlagSettings;
import io.podmuster.settings.Provider;
import io.podmuster.workload.Count;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.RayAdapter;
import io.podmuster.workload.Workload;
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
    if (workload.is(Kinds.VOLCANO_POD_GROUP)) {
      return List.of(
          use(
              subject,
              workload.spec().get("queue"),
              () -> Resources.of(workload.spec().get("minResources"))));
    }
    if (!Lists.any(workload.podSets(), set -> isOnVolcano(subject, set))) {
      return List.of();
    }
    List<Use> uses = new ArrayList<>();
    for (Level level : Level.values()) {
      for (Gang gang : Gangs.at(level, workload)) {
        PodSet first = gang.parts().get(0).podSet();
        if (isOnVolcano(subject, first) && gang.firstWave() > 0) {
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
      if (isOnVolcano(subject, set)
          && set.total() > 0
          && Level.of(set.template()).isEmpty()
          && GroupLink.field(Provider.VOLCANO, set.template()).isAbsent()) {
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
    Field policy = workload.spec().get("runPolicy", "schedulingPolicy");
    Field rayQueue =
        workload.hasShape(Kinds.RAY_CLUSTER)
            ? workload.object().label(GroupLink.VOLCANO_QUEUE_LABEL)
            : Field.ABSENT;
    GangFlag flag = GangFlag.of(workload, subject.settings()).orElse(null);
    if (flag != null && flag.isDeclared()) {
      boolean made =
          flag.value().equalsIgnoreCase(GangFlagSettings.VOLCANO)
              && Lists.any(workload.members(), set -> isOnVolcano(subject, set));
      Field queue =
          workload.hasShape(Kinds.RAY_CLUSTER) ? rayQueue : queueOfTrainingJob(workload, policy);
      return made
          ? Optional.of(use(subject, queue, () -> minResources(workload, policy)))
          : Optional.empty();
    }

    Field annotation =
        workload.hasShape(Kinds.LEADER_WORKER_SET) || workload.is(Kinds.TRAIN_JOB)
            ? VolcanoQueue.annotationOn(workload.body())
            : Field.ABSENT;
    Field queue = policy.get("queue").or(rayQueue).or(annotation);
    List<PodSet> sets = workload.members();
    if (queue.text().isEmpty()
        || sets.stream()
            .anyMatch(
                set ->
                    Level.of(set.template())
                        .filter(level -> level != Level.EXISTING)
                        .isPresent())) {
      return Optional.empty();
    }
    boolean onVolcano =
        sets.stream()
            .anyMatch(
                set ->
                    isOnVolcano(subject, set)
                        || (annotation.isAbsent()
                            && Pods.scheduler(set.template()).equals(Pods.DEFAULT_SCHEDULER)));
    return onVolcano
        ? Optional.of(use(subject, queue, () -> minResources(workload, policy)))
        : Optional.empty();
  }

  /** The MPI operator also reads the job's own annotation (podgroup.go, newPodGroup; 0.8). */
  private static Field queueOfTrainingJob(Workload workload, Field policy) {
    Field annotation = VolcanoQueue.annotationOn(workload.object());
    return workload.is(Kinds.MPI_JOB)
            && annotation.isPresent()
            && policy.get("queue").text().isEmpty()
        ? annotation
        : policy.get("queue");
  }

  private static Resources minResources(Workload workload, Field policy) {
    if (policy.get("minResources").isPresent()) {
      return Resources.of(policy.get("minResources"));
    }
    List<Gang.Part> parts = new ArrayList<>();
    for (PodSet set : workload.members()) {
      long pods =
          workload.hasShape(Kinds.LEADER_WORKER_SET)
              ? Math.min(set.total(), set.count().value())
              : set.total();
      if (workload.spec().get("enableInTreeAutoscaling").isTrue()
          && set.source().get("groupName").isPresent()) {
        pods =
            Math.min(
                pods,
                Count.of(set.source().get("minReplicas"), 0).value()
                    * RayAdapter.hostsPerReplica(set));
      }
      parts.add(new Gang.Part(set, pods, pods));
    }
    Gang gang = new Gang("", parts);
    return gang.minResources(Math.max(0, policy.get("minAvailable").numberOr(gang.size())));
  }

  private static Use use(Subject subject, Field at, Supplier<Resources> minResources) {
    return use(subject, VolcanoQueue.statedAt(at, namespace(subject)), minResources);
  }

  private static Use use(Subject subject, VolcanoQueue queue, Supplier<Resources> minResources) {
    return new Use(
        queue.at(), queue.name(), subject.lookup(Kinds.VOLCANO_QUEUE, queue.name()), minResources);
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
    return isOnVolcano(subject, set)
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
    return GangFlag.of(subject.workload(), subject.settings())
        .filter(
            flag ->
                !flag.isDeclared()
                    && subject.derive(VolcanoUses.class, VolcanoUses::read).byOperator())
        .map(GangFlag::setting);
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

  static boolean isOnVolcano(Subject subject, PodSet set) {
    return subject.settings().gang().providerOf(Pods.scheduler(set.template())).orElse(null)
        == Provider.VOLCANO;
  }

  private static VolcanoQueue queueOfGang(List<PodSet> sets, Subject subject) {
    Workload workload = subject.workload();
    return VolcanoQueue.ofGang(
        Lists.map(sets, PodSet::template),
        List.of(workload.body(), workload.object()),
        namespace(subject));
  }
}
