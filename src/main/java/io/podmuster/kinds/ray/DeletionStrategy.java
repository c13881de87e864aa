package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks a RayJob's {@code deletionStrategy}. */
record DeletionStrategy(Field job, ClusterSpec cluster, Faults faults) {
  private static final String WORKERS = "DeleteWorkers";
  private static final String CLUSTER = "DeleteCluster";

  /** No policy may act before one that deletes less. */
  private static final List<String> ORDER = List.of(WORKERS, CLUSTER, "DeleteSelf");

  void check() {
    Field strategy = job.get("deletionStrategy");
    Field rules = strategy.get("deletionRules");
    Field shutdown = job.get("shutdownAfterJobFinishes");
    List<Field> outcomes = List.of(strategy.get("onSuccess"), strategy.get("onFailure"));
    if (ClusterSpec.isSet(rules)) {
      faults.addIf(
          shutdown.isTrue() || Lists.any(outcomes, Field::isPresent),
          rules,
          "deletionRules exclude shutdownAfterJobFinishes, onSuccess and onFailure",
          "Keep either the rules or those fields.");
      checkRules(rules.items());
      return;
    }
    for (Field policy : Lists.map(outcomes, outcome -> outcome.get("policy"))) {
      faults.addIf(
          policy.isAbsent(),
          policy,
          "Without deletionRules, both onSuccess and onFailure need a policy",
          "Set the policy, or use deletionRules.");
      faults.addIf(
          policy.is("DeleteNone") && shutdown.isTrue(),
          policy,
          "DeleteNone contradicts shutdownAfterJobFinishes",
          "Choose another policy, or remove shutdownAfterJobFinishes.");
      checkPolicy(policy);
    }
  }

  private void checkPolicy(Field policy) {
    faults.addIf(
        (policy.is(WORKERS) || policy.is(CLUSTER)) && ClusterSpec.isSet(job.get("clusterSelector")),
        policy,
        "The job may not delete from a cluster that it only selects",
        "Use DeleteSelf or DeleteNone.");
    faults.addIf(
        policy.is(WORKERS) && cluster.autoscales(),
        policy,
        "DeleteWorkers does not work while enableInTreeAutoscaling is on",
        "Use DeleteCluster.");
  }

  private void checkRules(List<Field> rules) {
    Map<String, Field> seen = new HashMap<>();
    for (Field rule : rules) {
      Field condition = rule.get("condition");
      checkPolicy(rule.get("policy"));
      faults.requireAtLeast(0, condition.get("ttlSeconds"));
      faults.addIf(
          condition.get("jobStatus").isPresent()
              == condition.get("jobDeploymentStatus").isPresent(),
          condition,
          "A condition needs either jobStatus or jobDeploymentStatus",
          "Set exactly one of the two.");
      faults.addIf(
          seen.putIfAbsent(key(condition, rule.get("policy").text()), condition) != null,
          rule,
          "An earlier rule has the same policy and status",
          "Remove one of them.");
    }
    for (Field rule : rules) {
      Field condition = rule.get("condition");
      Field ttl = condition.get("ttlSeconds");
      for (String lesser :
          ORDER.subList(0, Math.max(0, ORDER.indexOf(rule.get("policy").text())))) {
        long earliest =
            seen.getOrDefault(key(condition, lesser), Field.ABSENT).get("ttlSeconds").numberOr(0);
        if (earliest > 0 && ttl.numberOr(0) < earliest) {
          faults.add(
              ttl,
              "%s would come before %s".formatted(rule.get("policy").text(), lesser),
              "Set ttlSeconds to %d or more.".formatted(earliest));
        }
      }
    }
  }

  private static String key(Field condition, String policy) {
    return String.join(
        "\n",
        condition.get("jobStatus").text(),
        condition.get("jobDeploymentStatus").text(),
        policy);
  }
}
