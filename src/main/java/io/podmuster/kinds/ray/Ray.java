package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.Adapter;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Integration;
import io.podmuster.model.Level;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.NameLimit;
import io.podmuster.model.Offloading;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.Position;
import io.podmuster.model.Roles;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.KeyHome;
import java.util.List;
import java.util.Optional;

/** RayCluster, and the RayJob and RayService that make one. */
public final class Ray {
  public static final Kind RAY_CLUSTER =
      Kind.namespaced("ray.io", "RayCluster", "rayclusters", "v1");
  public static final Kind RAY_JOB = Kind.namespaced("ray.io", "RayJob", "rayjobs", "v1");
  public static final Kind RAY_SERVICE =
      Kind.namespaced("ray.io", "RayService", "rayservices", "v1");

  public static final Kind RAY_CRON_JOB =
      Kind.namespaced("ray.io", "RayCronJob", "raycronjobs", "v1");

  private static final String NODE_TYPE = "ray.io/node-type";

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "RayCluster",
          """
      RayGroup groupName:string template:Pod replicas:int32 minReplicas:int32 maxReplicas:int32
      RayGroup numOfHosts:int32 suspend:bool rayStartParams:{string}
      RaySpec headGroupSpec:RayGroup workerGroupSpecs:[RayGroup] suspend:bool
      RayCluster metadata:Meta spec:RaySpec
      RayJob metadata:Meta spec.rayClusterSpec:RaySpec spec.submitterPodTemplate:Pod spec.suspend:bool
      RayCronJob metadata:Meta spec.suspend:bool spec.jobTemplate.rayClusterSpec:RaySpec
      RayCronJob spec.jobTemplate.submitterPodTemplate:Pod spec.jobTemplate.suspend:bool
      RayService metadata:Meta spec.rayClusterConfig:RaySpec
      """);

  private static final Lifecycle LIFECYCLE =
      Lifecycle.USUAL.runningWhen(
          Lifecycle.USUAL
              .hasAllPods()
              .or(
                  object ->
                      object.get("status", "state").is("ready")
                          || object.get("status", "jobStatus").is("RUNNING")));

  private static final Offloading.SiteLauncher SITE_LAUNCHER =
      new Offloading.SiteLauncher(
          "ray",
          "The head names no site launcher. The workers wait for its name in the cluster's DNS, so they never start at a site that cannot resolve it.");

  public static final Integration INTEGRATION =
      Integration.of(
          kind(RAY_CLUSTER, RayAdapter::cluster, 53)
              .with(
                  Trait.ORIGINAL_GROUP_NAMES, Trait.INTERCHANGEABLE_PODS, Trait.NAMES_PLUGIN_GROUP)
              .withPods(Ray::identify)
              .withDefaultLevel(Level.WORKLOAD)
              .withOffloading(new Offloading(Roles.HEAD, Optional.of(SITE_LAUNCHER), true)),
          kind(RAY_JOB, RayAdapter::job, 47)
              .withChildren(RAY_CLUSTER, Kinds.JOB)
              .withLifecycle(LIFECYCLE.withPhase(job -> job.get("status", "jobDeploymentStatus"))),
          // The name of each RayJob is 11 characters longer.
          kind(RAY_CRON_JOB, RayAdapter::cronJob, 36)
              .with(Trait.RECURRING, Trait.CHILDREN_OWN_GROUPS, Trait.ONCE_UNKNOWN)
              .withChildren(RAY_JOB)
              .withKueueHold(WorkloadKind.KueueHold.UNKNOWN)
              .withLifecycle(
                  Lifecycle.USUAL.runningWhen(cronJob -> cronJob.get("spec", "suspend").isTrue())),
          // Kueue suspends a RayService through the cluster that it embeds.
          kind(RAY_SERVICE, RayAdapter::service, 47)
              .withChildren(RAY_CLUSTER)
              .withLifecycle(
                  LIFECYCLE.alsoSuspendedBy(
                      service -> service.get("spec", "rayClusterConfig", "suspend"))),
          // The submitter and the Redis cleanup run alone, whatever their templates say of the
          // cluster's gang.
          new Integration.Helpers(pod -> pod.label(NODE_TYPE).is("redis-cleanup")),
          new Integration.Parts(
              job ->
                  RAY_JOB.describes(Meta.controller(job))
                      || RAY_CLUSTER.describes(Meta.controller(job))),
          new Integration.GroupedLater(BatchScheduler::leavesGroupToKai),
          new RayObjects(),
          new RayRanks(),
          KeyHome.labels(
              "KubeRay",
              workload ->
                  KeyHome.only(
                      workload.hasShape(RAY_CLUSTER) && !workload.is(RAY_CRON_JOB),
                      workload.object()),
              BatchScheduler.GANG_LABEL,
              "ray.io/priority-class-name"),
          OperatorFailures.of(RAY_CLUSTER, RAY_JOB, RAY_CRON_JOB, RAY_SERVICE)
              .rejectingWith("InvalidRay\\w+(Spec|Metadata)")
              .rejectingIn(Ray::rejection)
              .failingWith("FailedToCreate\\w+"),
          new RuleCase("name.invalid", RayCases::checkGroupNames),
          new RuleCase("name.duplicate", RayCases::checkRepeats),
          GangRule.caseOf("gang.roles-not-counted", RayCases::checkCounting),
          new RuleCase("offload.never-complete", RayCases::checkOffloaded),
          RuleList.of(
              new InvalidCluster(),
              new InvalidOptions(),
              new InvalidRayJob(),
              new InvalidRayService(),
              new RayNameClash(),
              new LikelyRefused(),
              new NeedsFeatureGate()),
          RuleList.before("gang.above-kueue-count", new RayLabelValue()));

  private Ray() {}

  private static WorkloadKind kind(Kind api, Adapter adapter, int longestName) {
    List<NameLimit> limits =
        List.of(NameLimit.of(longestName, "KubeRay accepts a longer one, but never starts it"));
    return new WorkloadKind(api, adapter)
        .with(Trait.KNOWN_TEMPLATES)
        .withFieldTypes(TYPES.describing(api.name(), ""))
        .withNameLimits(workload -> limits)
        .withLifecycle(LIFECYCLE)
        .withKueueHold(WorkloadKind.KueueHold.SUSPENDS)
        .withManager("ray.io/kuberay-operator")
        .withOperatorAccount(RayChildren::isWrittenByKubeRay);
  }

  /** A RayJob has a state for it, and a RayService a condition. */
  private static String rejection(Field object) {
    Field status = object.get("status");
    Field report =
        status.get("jobDeploymentStatus").is("ValidationFailed")
            ? status
            : Conditions.of(object, "Ready");
    return report.get("reason").is("ValidationFailed") ? report.get("message").text() : "";
  }

  private static Optional<Membership> identify(WorkloadKind kind, Field pod) {
    return kind.controllerOf(pod)
        .map(
            cluster ->
                pod.label(NODE_TYPE).is("head")
                    ? Membership.ownedBy(kind, cluster, Roles.HEAD, Position.FIRST)
                    : worker(kind, cluster, pod));
  }

  private static Membership worker(WorkloadKind kind, Field cluster, Field pod) {
    String group = pod.label("ray.io/group").text();
    Position position =
        Position.inHostGroup(
            Ordinals.parse(pod.label("ray.io/worker-group-replica-index").text()),
            Ordinals.parse(pod.label("ray.io/replica-host-index").text()));
    return Membership.ownedBy(kind, cluster, group, position)
        .withPodSet(RayAdapter.podSetOf(group));
  }
}
