package io.podmuster.rules.ray;

import io.podmuster.rules.Rule;
import java.util.List;

/**
 * What KubeRay accepts and then never runs. The checks follow KubeRay 1.7, utils/validation.go and
 * common/pod.go. A fault is denied only if no release from 1.4 on runs the object as it is written.
 */
public final class RayRules {
  public static final List<Rule> ALL =
      List.of(
          new InvalidCluster(),
          new InvalidOptions(),
          new InvalidRayJob(),
          new InvalidRayService(),
          new RayNameClash(),
          new LikelyRefused(),
          new NeedsFeatureGate());

  private RayRules() {}
}
