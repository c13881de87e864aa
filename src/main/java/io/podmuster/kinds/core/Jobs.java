package io.podmuster.kinds.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.kube.Pods;
import io.podmuster.model.Count;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.NameLimit;
import io.podmuster.model.Offloading;
import io.podmuster.model.PodSet;
import io.podmuster.model.Position;
import io.podmuster.model.Roles;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.List;
import java.util.Optional;

/** Job and CronJob, and what the kinds that run Jobs share with them. */
public final class Jobs {
  private static final NameLimit OF_CRON_JOB =
      NameLimit.of(52, "Kubernetes appends 11 characters to name each Job");

  static final WorkloadKind JOB =
      Core.kind(Kinds.JOB, Jobs::job)
          .with(Trait.VALIDATES_TEMPLATES, Trait.RUNS_TO_COMPLETION)
          .withFieldTypes(FieldTypes.ANY.describing("Job", ""))
          .withDefaults(Jobs::fillDefaults)
          .withNameLimits(Jobs::nameLimits)
          .withLifecycle(Lifecycle.USUAL.runningWhen(job -> areReady(List.of(job.get("status")))))
          .withPods(Jobs::identify)
          .withManager("kubernetes.io/job-controller")
          .withNameLabels("job-name", "batch.kubernetes.io/job-name")
          .withKueueHold(WorkloadKind.KueueHold.SUSPENDS)
          .withOffloading(Offloading.EQUALS);

  static final WorkloadKind CRON_JOB =
      Core.kind(Kinds.CRON_JOB, Jobs::cronJob)
          .with(Trait.RECURRING)
          .withShortNames("cj")
          .withFieldTypes(
              FieldTypes.ANY.describing(
                  "CronJob", "CronJob metadata:Meta spec.jobTemplate:Job spec.suspend:bool"))
          .withDefaults(
              cronJob -> Core.fillPodSpec(cronJob.at("/spec/jobTemplate/spec/template/spec")))
          .withNameLimits(workload -> List.of(OF_CRON_JOB))
          .withLifecycle(
              Lifecycle.USUAL.runningWhen(cronJob -> cronJob.get("spec", "suspend").isTrue()))
          .withChildren(Kinds.JOB);

  private Jobs() {}

  private static List<Workload> job(Submission submission) {
    Field job = submission.object();
    boolean indexed = job.get("spec", "completionMode").is("Indexed");
    return List.of(
        submission
            .workload(ownPods(job))
            .naming(indexed ? Workload.NameUse.HOSTS : Workload.NameUse.OBJECTS));
  }

  /** A CronJob is not queued itself; its Jobs are. */
  private static List<Workload> cronJob(Submission submission) {
    Field job = submission.object().get("spec", "jobTemplate");
    return List.of(
        submission
            .workload(Kinds.JOB, job, ownPods(job))
            .withQueue(job.label(KueueKeys.QUEUE_NAME)));
  }

  private static List<PodSet> ownPods(Field job) {
    return List.of(
        pods(Roles.MAIN, job, job, false).withSupplies(Supplies.restart(Supplies.Restart.ENDING)));
  }

  /** The pods that a Job, or a template of one, runs at the same time. */
  public static PodSet pods(String role, Field source, Field job, boolean indexedByDefault) {
    Field spec = job.get("spec");
    Count count =
        Count.of(spec.get("parallelism"), 1)
            .min(Count.of(spec.get("completions"), Integer.MAX_VALUE));
    return PodSet.of(role, source, spec.get("template"), count).runBy(job, indexedByDefault);
  }

  /**
   * Whether some pods are ready and none is still starting, by counts in the form of a Job's
   * status.
   */
  public static boolean areReady(List<Field> tallies) {
    return Lists.any(tallies, tally -> tally.get("ready").numberOr(0) > 0)
        && Lists.all(
            tallies, tally -> tally.get("ready").numberOr(0) >= tally.get("active").numberOr(0));
  }

  private static Optional<Membership> identify(WorkloadKind kind, Field pod) {
    return kind.controllerOf(pod)
        .map(
            job ->
                Membership.ownedBy(
                    kind, job, Roles.MAIN, Position.inWorkload(Pods.completionIndex(pod))));
  }

  private static List<NameLimit> nameLimits(Workload job) {
    Field spec = job.spec();
    if (spec.get("completionMode").is("Indexed") && spec.get("completions").numberOr(1) > 0) {
      return List.of(NameLimit.ofHost("-" + Count.of(spec.get("completions"), 1).lastIndex()));
    }
    return spec.get("manualSelector").isTrue()
        ? List.of()
        : List.of(
            NameLimit.of(Names.MAX_LABEL, "Kubernetes writes it into a label of the Job's pods"));
  }

  private static void fillDefaults(ObjectNode job) {
    JsonNode spec = job.path("spec");
    if (!spec.has("parallelism")) {
      Defaults.fill(spec, "completions", 1);
    }
    Defaults.fill(spec, "parallelism", 1);
    Defaults.fill(spec, "completionMode", "NonIndexed");
    Core.fillPodSpec(spec.at("/template/spec"));
    // A Job without labels takes those of its template, a queue's name among them.
    if (job.get("metadata") instanceof ObjectNode metadata
        && metadata.path("labels").isEmpty()
        && spec.at("/template/metadata/labels") instanceof ObjectNode labels) {
      metadata.set("labels", labels.deepCopy());
    }
  }
}
