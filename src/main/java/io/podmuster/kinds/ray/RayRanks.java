package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.rules.program.Program;
import io.podmuster.rules.program.RankSetup;
import java.util.Optional;

/** How KubeRay joins the pods of a cluster. It follows KubeRay 1.7, common/pod.go. */
final class RayRanks implements RankSetup {
  @Override
  public boolean covers(Workload workload) {
    return workload.hasShape(Ray.RAY_CLUSTER);
  }

  @Override
  public Field entrypoint(Workload workload, PodSet set, Field container) {
    boolean onHead =
        set.role().equals(Roles.HEAD)
            && container.path().equals(set.spec().get("containers").item(0).path());
    return onHead ? RayAdapter.jobOf(workload).get("entrypoint") : Field.ABSENT;
  }

  @Override
  public Optional<String> peerName(Program program) {
    PodSet set = program.set();
    return set.role().equals(Roles.HEAD)
            || set.source().get("rayStartParams").key("address").isPresent()
        ? Optional.empty()
        : Optional.of("the head's Service");
  }

  @Override
  public boolean mountsSharedMemory(Workload workload) {
    return true;
  }

  @Override
  public boolean poolsGpus() {
    return true;
  }

  /** KubeRay's guide for Istio has users fix the ports, and list them in a Service. */
  @Override
  public boolean usesUnlistedPorts(Workload workload, PodSet set) {
    return set.member() && set.source().get("rayStartParams").key("node-manager-port").isAbsent();
  }
}
