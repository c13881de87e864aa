package io.podmuster.kinds.volcanojob;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Gang;
import io.podmuster.model.Integration;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.NameLimit;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.PodMarks;
import io.podmuster.model.PodSet;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.rules.name.DuplicateName;
import io.podmuster.text.Plural;
import java.util.ArrayList;
import java.util.List;

/** Volcano's Job. Volcano always makes its PodGroup, so Podmuster only judges it. */
public final class VolcanoJobs {
  public static final Kind JOB = Kind.namespaced("batch.volcano.sh", "Job", "jobs", "v1alpha1");

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "VolcanoJob",
          """
          Task name:string replicas:int32 minAvailable:int32 template:Pod dependsOn.name:[string]
          VolcanoJob metadata:Meta spec.tasks:[Task] spec.minAvailable:int32 spec.queue:string
          VolcanoJob spec.schedulerName:string spec.priorityClassName:string spec.plugins:{[string]}
          """);

  public static final Integration INTEGRATION =
      Integration.of(
          new WorkloadKind(JOB, VolcanoJobAdapter::adapt)
              .with(Trait.ONCE_UNKNOWN, Trait.KNOWN_TEMPLATES, Trait.RUNS_TO_COMPLETION)
              .withShortNames("vcjob", "vj")
              .withFieldTypes(TYPES)
              .withNameLimits(VolcanoJobs::nameLimits)
              .withLifecycle(
                  Lifecycle.USUAL
                      .withPhase(VolcanoJobs::phase)
                      .runningWhen(job -> phase(job).is("Running"))),
          PodMarks.ofLabels(JOB, "volcano.sh/job-name", "volcano.sh/task-spec"),
          OperatorFailures.of(JOB).failingWith("PluginError|PVCError|PodGroupError"),
          new VolcanoRanks(),
          new RuleCase(
              "name.duplicate",
              (subject, report) -> {
                if (subject.workload().is(JOB)) {
                  DuplicateName.check(
                      subject.workload().spec().get("tasks"), "name", "tasks", report);
                }
              }),
          GangRule.caseOf("gang.start-order-deadlock", VolcanoJobs::checkTaskMinimums),
          RuleList.of(new InvalidTasks(), new IdlePlugin()));

  private VolcanoJobs() {}

  /** A job that was stopped has no pods, like one that has failed. */
  private static Field phase(Field job) {
    Field phase = job.get("status", "state", "phase");
    return phase.is("Terminated") || phase.is("Aborted") ? Field.ABSENT.orText("Failed") : phase;
  }

  /** Volcano's webhook puts the task's position where a pod's name has its index (admit_job.go). */
  private static List<NameLimit> nameLimits(Workload job) {
    List<NameLimit> limits = new ArrayList<>();
    for (int i = 0; i < job.podSets().size(); i++) {
      PodSet set = job.podSets().get(i);
      limits.add(NameLimit.appended("-" + set.role() + "-" + i, "Volcano", "a pod"));
      if (job.nameUse() == Workload.NameUse.SERVICES
          && set.total() > 0
          && set.spec().get("hostname").isAbsent()) {
        limits.add(NameLimit.ofHost("-" + set.role() + "-" + set.count().lastIndex()));
      }
    }
    return limits;
  }

  /**
   * Once the job's minimum reaches the sum of the tasks', each task must have its own (job_info.go,
   * CheckTaskValid), even where the first pods are enough in number.
   */
  private static void checkTaskMinimums(GangFacts plan, Report report) {
    Workload job = plan.workload();
    if (!job.is(JOB)) {
      return;
    }
    for (StatedGang stated : plan.gangs(OperatorGang.Source.CONTROLLER)) {
      if (!stated.needsMoreThan(stated.gang().firstWave())) {
        Lists.first(stated.gang().parts(), part -> part.comesLater() && part.podSet().least() > 0)
            .map(Gang.Part::podSet)
            .ifPresent(
                set ->
                    report.addDoubtful(
                        set.source().get("dependsOn"),
                        "The job's PodGroup waits for %s of task %s, which is created only once others have started. Under the gang plugin, nothing will start."
                            .formatted(Plural.of(set.least(), "pod"), set.role()),
                        "Set the task's minAvailable to 0, or drop the start order."));
      }
    }
  }
}
