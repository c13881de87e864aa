package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.LwsSettings;
import io.podmuster.settings.Severity;

/**
 * LWS 0.11 names the workers after the leader pod (pkg/controllers/pod_controller.go), and a Hash
 * leader gets its name only after admission.
 */
final class HashTpuHosts extends LwsSpecRule {
  HashTpuHosts() {
    super(
        "lws.hash-tpu-hosts",
        Severity.WARN,
        "Podmuster stands in for the webhooks of LWS 0.11, and a Hash leader asks for TPUs. Its workers' names are unknown when it is admitted, so its TPU variables name hosts that do not exist.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    LwsSettings lws = subject.settings().lws();
    Field leader = leaderTemplate(spec);
    boolean sharesSlice = subGroupSize(spec).numberOr(size(spec)) > 1 && !excludesLeader(spec);
    if (lws.standIn()
        && lws.replacementGate() == LwsSettings.ReplacementGate.HASH
        && spec.get("groupIdentity").is("Hash")
        && sharesSlice
        && Resources.ofPod(leader).get("google.com/tpu").signum() > 0
        && !Lists.any(Pods.containers(leader), HashTpuHosts::statesItsSlice)) {
      report.add(
          spec.get("groupIdentity"),
          "LWS 0.11 names the workers after a Hash leader's pod, which has no name yet at admission, so the leader's TPU_WORKER_HOSTNAMES will list hosts that do not exist.",
          "Use groupIdentity Ordinal, or give the leader a template without TPUs.");
    }
  }

  private static boolean statesItsSlice(Field container) {
    Field env = container.get("env");
    return env.named("TPU_WORKER_HOSTNAMES").isPresent() || env.named("TPU_WORKER_ID").isPresent();
  }
}
