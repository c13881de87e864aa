package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.List;

/** Follows Trainer 2.4, pkg/features/features.go and pkg/webhooks/trainjob_webhook.go. */
final class ClaimsNeedGate extends TrainJobRule {
  static final String GATE = "TrainJobDynamicResourceAllocation";

  ClaimsNeedGate() {
    super(
        "trainjob.claims-need-gate",
        Severity.WARN,
        "A TrainJob has claims of its own, which Trainer 2.4 refuses unless its feature gate "
            + GATE
            + " is on. Reported for files, once trainer.version is 2.4 or later. Turn the rule off where the gate is on.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    // An object with a UID comes from a cluster, where Trainer's own webhook knows the answer.
    if (TrainerRelease.of(subject.settings()) != TrainerRelease.WITH_DRA
        || !Meta.uid(subject.workload().object()).isEmpty()) {
      return;
    }
    claimLists(spec).stream()
        .filter(claims -> !claims.items().isEmpty())
        .findFirst()
        .ifPresent(
            claims ->
                report.add(
                    claims,
                    "Trainer refuses a TrainJob's own claims unless its feature gate %s is on, and by default it is off."
                        .formatted(GATE),
                    "Declare the claims in the runtime, or turn the gate on and this rule off."));
  }

  private static List<Field> claimLists(Field spec) {
    List<Field> lists = new ArrayList<>(List.of(spec.get("trainer", "resourceClaimsPerNode")));
    for (Field patch : spec.get("runtimePatches").items()) {
      for (Field job :
          patch.get("trainingRuntimeSpec", "template", "spec", "replicatedJobs").items()) {
        Field pod = job.get("template", "spec", "template");
        lists.add(pod.get("spec", "resourceClaims"));
        Pods.containers(pod).forEach(container -> lists.add(container.get("resources", "claims")));
      }
    }
    return lists;
  }
}
