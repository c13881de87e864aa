package io.podmuster.kinds.jobset;

import io.podmuster.json.Field;
import io.podmuster.kinds.core.Jobs;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Integration;
import io.podmuster.model.Level;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.Offloading;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.Position;
import io.podmuster.model.Resizing;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.gang.KeyHome;
import java.util.List;
import java.util.Optional;

/** JobSet. Each replicated job is a role, and each of its Jobs a replica. */
public final class JobSets implements Resizing {
  public static final Kind JOB_SET =
      Kind.namespaced("jobset.x-k8s.io", "JobSet", "jobsets", "v1alpha2");

  private static final String LABELS = "jobset.sigs.k8s.io/";

  public static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "JobSet",
          """
      ReplicatedJob name:string replicas:int32 template:Job dependsOn:[Named]
      JobSet metadata:Meta spec.replicatedJobs:[ReplicatedJob] spec.suspend:bool
      JobSet spec.network.subdomain:string spec.startupPolicy.startupPolicyOrder:string
      """);

  public static final Integration INTEGRATION =
      Integration.of(
          new WorkloadKind(JOB_SET, JobSetAdapter::jobSet)
              .with(
                  Trait.ORIGINAL_GROUP_NAMES,
                  Trait.KNOWN_TEMPLATES,
                  Trait.VALIDATES_TEMPLATES,
                  Trait.KEYS_CLAIMS_BY_NAME,
                  Trait.RUNS_TO_COMPLETION,
                  Trait.NAMES_PLUGIN_GROUP)
              .withShortNames("js")
              .withFieldTypes(TYPES)
              .withDefaults(set -> Defaults.fill(set, "spec.replicatedJobs.*.replicas", 1))
              .withNameLimits(JobSetNames::limits)
              .withLifecycle(Lifecycle.USUAL.runningWhen(set -> Jobs.areReady(tallies(set))))
              .withChildren(Kinds.JOB)
              .withPods(JobSets::identify)
              .withDefaultLevel(Level.WORKLOAD)
              .withManager(LABELS + "jobset-controller")
              .withNameLabels(LABELS + "jobset-name")
              .withReplicas(WorkloadKind.Replicas.OF_EACH_ROLE)
              .withResizing(new JobSets())
              .withKueueHold(WorkloadKind.KueueHold.SUSPENDS)
              .withOffloading(Offloading.MPI),
          new JobSetObjects(),
          KeyHome.annotations(
              "JobSet",
              workload ->
                  workload.hasShape(JOB_SET)
                      ? Lists.concat(List.of(workload.body()), workload.jobTemplates())
                      : List.of(),
              JobSetAdapter.EXCLUSIVE_TOPOLOGY),
          OperatorFailures.of(JOB_SET).failingWith("(Job|HeadlessService|PVC)CreationFailed"),
          // Under exclusive placement its webhook refuses a Job's pods until the first has a node.
          new OperatorFailures.Expected("this is an expected, transient error"),
          new OperatorFailures.Expected("follower pod node selector"),
          new RuleCase("name.invalid", JobSetNames::checkForms),
          new RuleCase("name.duplicate", JobSetNames::checkRepeats),
          RuleList.of(new UnknownJob()));

  private JobSets() {}

  private static Optional<Membership> identify(WorkloadKind kind, Field pod) {
    return Optional.of(pod.label(LABELS + "jobset-name"))
        .filter(Field::isPresent)
        .map(
            name ->
                Membership.of(
                        kind,
                        name.text(),
                        pod.label(LABELS + "replicatedjob-name").text(),
                        Position.inRole(Pods.completionIndex(pod)))
                    .withIncarnation(pod.label(LABELS + "jobset-uid").text())
                    .withReplica(pod.label(LABELS + "job-index").text()));
  }

  static List<Field> tallies(Field jobSet) {
    return jobSet.get("status", "replicatedJobsStatus").items();
  }

  @Override
  public boolean hasProgressed(Field before, Field after) {
    return succeededJobs(before) != succeededJobs(after);
  }

  private static long succeededJobs(Field jobSet) {
    return Lists.sum(tallies(jobSet), tally -> tally.get("succeeded").numberOr(0));
  }
}
