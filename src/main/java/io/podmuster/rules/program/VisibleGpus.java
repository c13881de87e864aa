package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.PodSet;
import io.podmuster.model.claims.ComputeDomains;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.Gpus;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Subject;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;

/** Counts the GPUs that a program sees as devices. */
final class VisibleGpus {
  /** With these, one unit is one device. */
  private static final Set<String> WHOLE = Set.of("nvidia.com/gpu", "amd.com/gpu");

  /** The names of extended resources that are no devices to compute on. */
  private static final Pattern OTHER_DEVICE =
      Pattern.compile("rdma|efa|sriov|net|mlnx|nic|roce|hca|/ib|infiniband|fuse");

  private VisibleGpus() {}

  /** Empty where the container may reach more than it asks for, or asks for other accelerators. */
  static OptionalLong of(Field container, PodSet set, Subject subject) {
    if (container.get("securityContext", "privileged").isTrue()
        || container.get("env").named("NVIDIA_VISIBLE_DEVICES").isPresent()) {
      return OptionalLong.empty();
    }
    long gpus = 0;
    for (Map.Entry<String, BigDecimal> asked :
        Resources.requestedBy(container.get("resources")).amounts().entrySet()) {
      String name = asked.getKey();
      if (WHOLE.contains(name)) {
        gpus +=
            asked
                .getValue()
                .max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Short.MAX_VALUE))
                .longValue();
      } else if (name.contains("/")
          && asked.getValue().signum() > 0
          && !OTHER_DEVICE.matcher(name).find()) {
        return OptionalLong.empty();
      }
    }
    List<Field> uses = container.get("resources", "claims").items();
    Map<String, PodClaim> claims =
        uses.isEmpty()
            ? Map.of()
            : PodClaim.of(subject.workload(), set.template(), subject.cluster());
    for (Field use : uses) {
      PodClaim claim = claims.get(use.get("name").text());
      if (claim == null
          || claim.lookup().found().isEmpty()
          || !Lists.all(claim.requests(), VisibleGpus::isUnderstood)) {
        return OptionalLong.empty();
      }
      gpus += Math.min(Gpus.count(Gpus.through(use, claim)).orElse(0), Short.MAX_VALUE);
    }
    return OptionalLong.of(gpus);
  }

  private static boolean isUnderstood(DeviceRequest request) {
    return request.isForGpus()
        ? request.count().isPresent()
        : request.isForNetworking() || ComputeDomains.isChannel(request);
  }
}
