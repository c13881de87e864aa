package io.podmuster.kinds.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.model.Adapter;
import io.podmuster.model.Integration;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.gang.GangRule;
import java.util.List;

/** Kubernetes' own kinds, each of which has one template. */
public final class Core {
  public static final Integration INTEGRATION =
      Integration.of(
          BarePods.POD,
          Jobs.JOB,
          Jobs.CRON_JOB,
          Deployments.DEPLOYMENT,
          StatefulSets.STATEFUL_SET,
          onlyForQueues(Kinds.REPLICA_SET).withShortNames("rs"),
          onlyForQueues(Kinds.DAEMON_SET),
          onlyForQueues(Kinds.REPLICATION_CONTROLLER),
          new StatefulSetObjects(),
          RuleList.before("template.refused-by-api-server", new SelectorMismatch()),
          GangRule.caseOf("gang.cut-short", RollingUpdate::checkSteps));

  private Core() {}

  static WorkloadKind kind(Kind api, Adapter adapter) {
    return new WorkloadKind(api, adapter)
        .with(
            Trait.KUBERNETES_OWN,
            Trait.ORIGINAL_GROUP_NAMES,
            Trait.KNOWN_TEMPLATES,
            Trait.ONE_ROLE);
  }

  private static WorkloadKind onlyForQueues(Kind api) {
    return kind(api, submission -> List.of(submission.workload(List.of())))
        .withPurpose(WorkloadKind.Purpose.ONLY_FOR_QUEUES);
  }

  static void fillPodSpec(JsonNode spec) {
    Defaults.fill(spec, "schedulerName", Pods.DEFAULT_SCHEDULER);
    Defaults.fill(spec, "restartPolicy", "Always");
  }

  static void fillReplicated(ObjectNode object) {
    Defaults.fill(object, "spec.replicas", 1);
    fillPodSpec(object.at("/spec/template/spec"));
  }

  /** For a kind with {@code spec.replicas} and {@code status.readyReplicas}. */
  public static boolean hasAllReplicas(Field object) {
    Field status = object.get("status");
    long wanted = object.get("spec", "replicas").numberOr(1);
    // A rollout that is stuck on a surge pod has all its old replicas ready.
    return wanted == 0
        || status.get("readyReplicas").numberOr(0)
            >= Math.max(wanted, status.get("replicas").numberOr(0));
  }
}
