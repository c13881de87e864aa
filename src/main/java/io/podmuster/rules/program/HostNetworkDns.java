package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

final class HostNetworkDns extends ProgramRule {
  HostNetworkDns() {
    super(
        "program.host-network-dns",
        "A pod on the host's network uses the node's resolver unless its dnsPolicy says otherwise, so it cannot find the other ranks by their names in the cluster.");
  }

  @Override
  public void check(Subject subject, Report report) {
    RankGroup group = RankGroup.of(subject);
    if (!group.hasPeers() || group.setup().setsDnsPolicy()) {
      return;
    }
    Set<PodSet> reported = new HashSet<>();
    for (Program program : Program.of(subject)) {
      Field spec = program.set().spec();
      if (spec.get("hostNetwork").isTrue()
          && spec.get("dnsPolicy").textOr("ClusterFirst").equals("ClusterFirst")
          && spec.get("dnsConfig").isAbsent()
          && spec.get("hostAliases").isAbsent()) {
        group
            .setup()
            .peerName(program)
            .or(() -> writtenName(program))
            .filter(name -> reported.add(program.set()) && program.staysAsWritten())
            .ifPresent(
                name ->
                    report.add(
                        spec.get("dnsPolicy"),
                        "With hostNetwork the pod uses its node's resolver, so it cannot look up %s and the ranks never meet."
                            .formatted(name),
                        "Set dnsPolicy to ClusterFirstWithHostNet."));
      }
    }
  }

  /**
   * The pods of Jobs and StatefulSets are named "...-0.subdomain", and the first is where ranks
   * meet.
   */
  private static Optional<String> writtenName(Program program) {
    Field spec = program.workload().spec();
    String subdomain =
        program
            .set()
            .spec()
            .get("subdomain")
            .or(spec.get("serviceName"))
            .or(spec.get("network", "subdomain"))
            .textOr(program.workload().name());
    return !subdomain.isEmpty() && program.mentions("-0." + subdomain)
        ? Optional.of("the pods of the Service " + subdomain)
        : Optional.empty();
  }
}
