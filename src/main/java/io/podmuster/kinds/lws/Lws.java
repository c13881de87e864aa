package io.podmuster.kinds.lws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.core.Core;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Integration;
import io.podmuster.model.Level;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.OwnGroups;
import io.podmuster.model.Position;
import io.podmuster.model.Roles;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.KeyHome;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/** LeaderWorkerSet, alone or as a role of a DisaggregatedSet. */
public final class Lws {
  public static final Kind LEADER_WORKER_SET =
      Kind.namespaced("leaderworkerset.x-k8s.io", "LeaderWorkerSet", "leaderworkersets", "v1");
  public static final Kind DISAGGREGATED_SET =
      Kind.namespaced("disaggregatedset.x-k8s.io", "DisaggregatedSet", "disaggregatedsets", "v1");

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "LeaderWorkerSet",
          """
      Group leaderTemplate:Pod workerTemplate:Pod size:int32 restartPolicy:string
      Group subGroupPolicy.subGroupSize:int32 subGroupPolicy.subGroupPolicyType:string
      Group volumeClaimTemplates:[Any] maxGroupRestarts:int32
      Group restartBackoff.baseSeconds:int32 restartBackoff.capSeconds:int32
      LwsSpec leaderWorkerTemplate:Group replicas:int32 startupPolicy:string groupIdentity:string
      LwsSpec rolloutStrategy.type:string rolloutStrategy.rollingUpdateConfiguration:Rolling
      LwsSpec networkConfig.subdomainPolicy:string groupReplacementPolicy:string scheduling:object
      LeaderWorkerSet metadata:Meta spec:LwsSpec
      Role name:string metadata:Meta spec:LwsSpec
      DisaggregatedSet metadata:Meta spec.roles:[Role] spec.slices:int32
      """);

  public static final Integration INTEGRATION =
      Integration.of(
              new WorkloadKind(LEADER_WORKER_SET, LwsAdapter::leaderWorkerSet)
                  .with(
                      Trait.ORIGINAL_GROUP_NAMES,
                      Trait.KNOWN_TEMPLATES,
                      Trait.KEYS_CLAIMS_BY_NAME,
                      Trait.GROUP_PER_REVISION)
                  .withShortNames("lws")
                  .withScale("/spec/replicas")
                  .withFieldTypes(TYPES)
                  .withDefaults(Lws::fillDefaults)
                  .withNameLimits(LwsNames::limits)
                  .withLifecycle(Lifecycle.USUAL.runningWhen(Core::hasAllReplicas))
                  .withChildren(Kinds.STATEFUL_SET, Kinds.POD, Kinds.DEPLOYMENT)
                  .withPods(Lws::identify)
                  .withReplicas(WorkloadKind.Replicas.OF_ALL_ROLES)
                  .withResizing(new LwsResizing())
                  .withKueueHold(WorkloadKind.KueueHold.GATES_PODS_TOGETHER)
                  .withNameLabels(LwsKeys.PREFIX + "name")
                  .withDefaultLevel(Level.REPLICA)
                  .withOwnGroups(
                      new OwnGroups(
                          LwsPodGroups::areAlwaysMade,
                          LwsPodGroups::providerOfOwnGroup,
                          LwsPodGroups::level)),
              new LwsObjects(),
              new LwsRanks(),
              new WorkloadKind(DISAGGREGATED_SET, LwsAdapter::disaggregatedSet)
                  .with(Trait.KNOWN_TEMPLATES)
                  .withFieldTypes(TYPES.describing("DisaggregatedSet", ""))
                  .withNameLimits(LwsNames::limits)
                  .withChildren(LEADER_WORKER_SET),
              new LwsStamp(ThreadLocalRandom::current),
              new LwsDefaults(),
              OperatorFailures.of(LEADER_WORKER_SET).failingWith("FailedUpdate"),
              new Integration.StampedLabel(LwsKeys.NAME),
              new Integration.Gate(
                  LwsKeys.REPLACEMENT_GATE,
                  "LWS lifts it once the group that this one replaces has gone"),
              KeyHome.annotations(
                  "LeaderWorkerSet",
                  workload ->
                      KeyHome.only(
                          workload.hasShape(LEADER_WORKER_SET), workload.body(), workload.object()),
                  LwsKeys.EXCLUSIVE_TOPOLOGY,
                  LwsKeys.SUBGROUP_EXCLUSIVE_TOPOLOGY),
              new RuleCase("name.invalid", LwsNames::checkRole),
              new RuleCase("name.duplicate", LwsNames::checkRepeats),
              GangRule.caseOf("gang.two-mechanisms", LwsPodGroups::checkLabelIsIdle),
              RuleList.of(
                  new InvalidSize(),
                  new InvalidRollout(),
                  new InvalidSubgroup(),
                  new ImmutableField(),
                  new IdentityConflict(),
                  new InvalidRestart(),
                  new UnknownValue(),
                  new InvalidTopology(),
                  new ReservedKey(),
                  new DiscardedEnv(),
                  new TpuSubgroup(),
                  new HashTpuHosts(),
                  new UnusablePod()),
              RuleList.before("gang.unmapped-scheduler", new GatedLeader()),
              RuleList.before(
                  "queue.required",
                  new SeveralLevels(),
                  new InvalidScheduling(),
                  new SchedulingDeadlock(),
                  new SchedulingChanged(),
                  new UnsupportedScheduling(),
                  new BadDelegation()),
              RuleList.before("queue.slice-remainder", new HashIdentity()))
          .readingKeys(LwsKeys.PREFIX);

  private Lws() {}

  private static Optional<Membership> identify(WorkloadKind kind, Field pod) {
    Field name = pod.label(LwsKeys.NAME);
    if (name.isAbsent()) {
      return Optional.empty();
    }
    Field workerIndex = pod.label(LwsKeys.WORKER_INDEX);
    boolean leader = workerIndex.is("0");
    long rank = Ordinals.parse(workerIndex.text()).orElse(0);
    boolean ranked = leader || rank >= 1;
    Position position =
        Position.inReplica(
            ranked ? OptionalLong.of(Math.max(0, rank - 1)) : OptionalLong.empty(),
            ranked ? OptionalLong.of(rank) : OptionalLong.empty(),
            pod.annotation(LwsKeys.SIZE).numberInText());
    return Optional.of(
        Membership.of(kind, name.text(), leader ? Roles.LEADER : Roles.WORKER, position)
            .withRevision(pod.label(LwsKeys.REVISION).text())
            .withReplica(pod.label(LwsKeys.GROUP_INDEX).text()));
  }

  private static void fillDefaults(ObjectNode set) {
    JsonNode spec = set.path("spec");
    Defaults.fill(spec, "replicas", 1);
    Defaults.fill(spec, "startupPolicy", "LeaderCreated");
    Defaults.fill(spec, "leaderWorkerTemplate.size", 1);
    Defaults.fill(spec, "leaderWorkerTemplate.restartPolicy", "RecreateGroupOnPodRestart");
    Defaults.fill(spec, "leaderWorkerTemplate.subGroupPolicy.subGroupPolicyType", "LeaderWorker");
    Defaults.fill(spec, "rolloutStrategy.type", "RollingUpdate");
    Defaults.fill(spec, "rolloutStrategy.rollingUpdateConfiguration.maxSurge", 0);
    Defaults.fill(spec, "rolloutStrategy.rollingUpdateConfiguration.maxUnavailable", 1);
    Defaults.fill(spec, "rolloutStrategy.rollingUpdateConfiguration.partition", 0);
  }
}
