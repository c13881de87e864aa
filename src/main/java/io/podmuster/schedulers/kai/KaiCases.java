package io.podmuster.schedulers.kai;

import io.podmuster.fit.Need;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.ClusterQueues;
import io.podmuster.model.PodSet;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.fit.Needs;
import io.podmuster.rules.queue.QueueLineage;
import io.podmuster.rules.queue.SchedulerQueues;
import io.podmuster.text.Prose;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * KAI's cases of the queue rules. They follow KAI 0.17: proportion/capacity_policy and
 * cluster_info/queue.go. A setting of its scheduler can replace all parents, so those are doubtful.
 */
final class KaiCases {
  private static final Function<Field, String> PARENT = KaiCases::parentOf;
  private static final long LEAST_NON_PREEMPTIBLE = 100;

  /** A resource as a queue names it, and the size of the unit in which it counts. */
  private record Counted(String name, String shown, BigDecimal unit) {
    String format(BigDecimal amount) {
      return name.equals("memory")
          ? amount.divide(unit, 0, RoundingMode.UP).toPlainString() + "M"
          : Quantity.format(name, amount);
    }
  }

  private static final List<Counted> COUNTED =
      List.of(
          new Counted("gpu", "GPUs", BigDecimal.ONE),
          new Counted("cpu", "cpu", new BigDecimal("0.001")),
          new Counted("memory", "memory", BigDecimal.valueOf(1_000_000)));

  /** The pod sets that go to one queue, and the first field that sends them there. */
  private record Use(String queue, Field at, Set<PodSet> sets) {}

  private record Uses(Collection<Use> all) {}

  private KaiCases() {}

  private static String parentOf(Field queue) {
    return queue.get("spec", "parentQueue").text();
  }

  private static Collection<Use> uses(Subject subject) {
    return subject.derive(Uses.class, KaiCases::read).all();
  }

  private static Uses read(Subject subject) {
    Map<String, Use> uses = new LinkedHashMap<>();
    for (PodSet set : subject.workload().podSets()) {
      // A group that the pods name has a queue of its own.
      if (set.total() > 0
          && set.use() == PodSet.Use.MAKES_PODS
          && Kai.SCHEDULER.groupNameOn(set.template()).isAbsent()) {
        KaiRequests requests = KaiRequests.of(subject.workload(), List.of(set.template()));
        SchedulerQueues.named(
                Kai.SCHEDULER, set, subject, requests.queueLabel(), set.spec().get("schedulerName"))
            .ifPresent(
                at ->
                    uses.computeIfAbsent(
                            requests.queue(), queue -> new Use(queue, at, new LinkedHashSet<>()))
                        .sets()
                        .add(set));
      }
    }
    Field ofGroup = subject.workload().spec().get("queue");
    if (subject.workload().is(Kai.POD_GROUP) && !ofGroup.text().isEmpty()) {
      uses.put(ofGroup.text(), new Use(ofGroup.text(), ofGroup, Set.of()));
    }
    boolean moot =
        uses.isEmpty()
            || subject.workload().isRuntime()
            || ClusterQueues.mayRunElsewhere(subject.workload(), subject.cluster());
    return new Uses(moot ? List.of() : uses.values());
  }

  static void checkQueueExists(Subject subject, Report report) {
    for (Use use : uses(subject)) {
      String name = use.queue();
      String missing = QueueLineage.of(name, Kai.QUEUE, PARENT, subject).missing().orElse("");
      if (missing.equals(name) && !Kai.isBuiltIn(name)) {
        report.add(
            use.at(),
            "There is no KAI queue \"%s\", so KAI will never schedule the pods.".formatted(name),
            NearNames.didYouMean(name, Kai.QUEUE, subject)
                + "Name a queue that exists, or ask an administrator to create this one.");
      } else if (!missing.isEmpty() && !Kai.isBuiltIn(missing)) {
        report.addDoubtful(
            use.at(),
            "KAI queue %s is below queue \"%s\", which does not exist, so KAI will never schedule the pods."
                .formatted(name, missing),
            "Name another queue, or ask an administrator to create the missing one.");
      }
    }
  }

  static void checkQueueIsLeaf(Subject subject, Report report) {
    for (Use use : uses(subject)) {
      List<String> children = QueueLineage.childrenOf(use.queue(), Kai.QUEUE, PARENT, subject);
      if (!children.isEmpty()) {
        report.addDoubtful(
            use.at(),
            "KAI queue %s is the parent of %s, and KAI schedules only from queues without children."
                .formatted(use.queue(), Prose.list(children)),
            "Name a queue that has no children.");
      }
    }
  }

  static void checkLimits(Subject subject, Report report) {
    for (Use use : uses(subject)) {
      List<Field> queues = QueueLineage.of(use.queue(), Kai.QUEUE, PARENT, subject).queues();
      if (queues.isEmpty()) {
        continue;
      }
      Function<PodSet, Resources> each =
          set -> use.sets().contains(set) ? requestsOf(set) : Resources.NONE;
      Resources need = use.sets().stream().map(each).reduce(Resources.NONE, Resources::max);
      for (Need together : Needs.of(subject)) {
        need = isOneGroup(together, subject.workload()) ? need.max(together.least(each)) : need;
      }
      boolean guaranteed =
          Lists.all(List.copyOf(use.sets()), set -> isNonPreemptible(set, subject));
      for (Counted counted : COUNTED) {
        checkLimit(use, queues, counted, need.get(counted.name()), guaranteed, report);
      }
    }
  }

  private static void checkLimit(
      Use use,
      List<Field> queues,
      Counted counted,
      BigDecimal need,
      boolean guaranteed,
      Report report) {
    for (Field queue : queues) {
      for (String bound : guaranteed ? List.of("limit", "quota") : List.of("limit")) {
        // A bound that is left out is 0, and -1 is none.
        BigDecimal most =
            Quantity.of(queue.get("spec", "resources", counted.name(), bound))
                .orElse(BigDecimal.ZERO)
                .multiply(counted.unit());
        if (most.signum() >= 0 && need.compareTo(most) > 0) {
          boolean own = use.queue().equals(Meta.name(queue));
          report
              .doubtfulUnless(own)
              .add(
                  use.at(),
                  "The workload needs %s %s at once%s; KAI queue %s%s has a %s of %s, so it can never run whole."
                      .formatted(
                          counted.format(need),
                          counted.shown(),
                          bound.equals("quota") ? " and is not preemptible" : "",
                          Meta.name(queue),
                          own ? "" : ", above " + use.queue() + ",",
                          bound,
                          counted.format(most)),
                  "Ask for less, name a larger queue, or ask an administrator to raise spec.resources.%s.%s."
                      .formatted(counted.name(), bound));
          return;
        }
      }
    }
  }

  /**
   * KAI starts the pods of Kubernetes' own kinds, and a workload's replicas, without the others.
   */
  private static boolean isOneGroup(Need need, Workload workload) {
    return need.tie() == Need.Tie.GANG
        || need.tie() == Need.Tie.PEERS
        || (!workload.runner().has(Trait.KUBERNETES_OWN)
            && workload.runner().replicas() == WorkloadKind.Replicas.NONE);
  }

  private static Resources requestsOf(PodSet set) {
    Resources pod = Resources.ofPod(set.template());
    return Resources.copyOf(
        Map.of(
            "gpu",
            pod.get("nvidia.com/gpu").add(pod.get("amd.com/gpu")),
            "cpu",
            pod.get("cpu"),
            "memory",
            pod.get("memory")));
  }

  /** Only where the workload says so. Each kind's default is a setting of KAI's. */
  private static boolean isNonPreemptible(PodSet set, Subject subject) {
    Field object = subject.workload().object();
    Field stated = object.label(Kai.PREEMPTIBILITY).or(set.template().label(Kai.PREEMPTIBILITY));
    String type =
        object
            .label("priorityClassName")
            .or(set.template().label("priorityClassName"))
            .or(set.spec().get("priorityClassName"))
            .text();
    if (stated.isPresent() || type.isEmpty()) {
      return stated.is("non-preemptible");
    }
    return subject
            .lookup(Kinds.PRIORITY_CLASS, type)
            .found()
            .orElse(Field.ABSENT)
            .get("value")
            .numberOr(0)
        >= LEAST_NON_PREEMPTIBLE;
  }
}
