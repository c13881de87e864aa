package io.podmuster.rules.dra;

import io.podmuster.kube.Lists;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import java.util.Map;

final class TooManyDevices extends ClaimRule {
  private static final int MOST_DEVICES = 32;

  TooManyDevices() {
    super(
        "dra.too-many-devices",
        "A claim asks for more than the 32 devices that one allocation can hold, so its pod is unschedulable.");
  }

  @Override
  void check(Template template, Map<String, PodClaim> claims, Report report) {
    for (PodClaim claim : claims.values()) {
      long devices = Lists.sum(claim.requests(), DeviceRequest::least);
      if (devices > MOST_DEVICES) {
        report.add(
            claim.source(),
            "%s asks for %d devices and a claim can hold %d, so the pods are unschedulable."
                .formatted(claim.describe(), devices, MOST_DEVICES),
            "The count is for one pod. Lower it, or split it over several claims.");
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }
}
