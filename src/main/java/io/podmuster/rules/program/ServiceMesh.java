package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kueue.ClusterQueues;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Meshes;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.HashSet;
import java.util.Set;

final class ServiceMesh extends ProgramRule {
  /** Whoever sets one of these has chosen which traffic passes the proxy. */
  private static final String TRAFFIC = "traffic.sidecar.istio.io/";

  ServiceMesh() {
    super(
        "program.service-mesh",
        "Istio puts a proxy into pods whose ranks connect on ports that no Service lists. They then hang at the rendezvous, and the proxy keeps finished pods running.");
  }

  @Override
  public void check(Subject subject, Report report) {
    RankGroup group = RankGroup.of(subject);
    if (!group.hasPeers()) {
      return;
    }
    Set<PodSet> seen = new HashSet<>();
    for (Program program : Program.of(subject)) {
      Field template = program.set().template();
      if ((group.setup().usesUnlistedPorts(subject.workload(), program.set())
              || NodeCount.spansPods(program))
          && seen.add(program.set())
          && Meshes.getsIstioProxy(template, subject)
          && template.get("metadata", "annotations").entries().keySet().stream()
              .noneMatch(key -> key.startsWith(TRAFFIC))
          && !ClusterQueues.mayRunElsewhere(subject.workload(), subject.cluster())
          && program.staysAsWritten()) {
        report.add(
            template.label(Meshes.ISTIO_INJECT).or(template.get("metadata")),
            "Istio injects its proxy into these pods. It gets between the %d pods of %s, whose ranks connect on ports that no Service lists, so they are likely to hang."
                .formatted(group.pods(), group.describe()),
            "Set the label %s: \"false\" on the pod template.".formatted(Meshes.ISTIO_INJECT));
      }
    }
  }

  @Override
  public boolean needs(Kind kind) {
    return kind.equals(Kinds.NAMESPACE);
  }
}
