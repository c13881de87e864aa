package io.podmuster.rules.dra;

import io.podmuster.kube.Kinds;
import io.podmuster.kube.Names;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Effect;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

final class MissingDeviceClass extends ClaimRule {
  MissingDeviceClass() {
    super(
        "dra.missing-device-class",
        "A claim asks for a DeviceClass that does not exist, so its pod is unschedulable. One missing class among the alternatives of firstAvailable is enough.");
  }

  @Override
  void check(Template template, Map<String, PodClaim> claims, Report report) {
    Subject subject = template.subject();
    for (PodClaim claim : claims.values()) {
      Set<String> classes = new LinkedHashSet<>();
      claim.requests().forEach(request -> classes.addAll(request.deviceClasses()));
      for (String name : classes) {
        if (Names.isDnsSubdomain(name) && subject.lookup(Kinds.DEVICE_CLASS, name).isAbsent()) {
          report.add(
              claim.source(),
              "%s asks for DeviceClass \"%s\", which does not exist, so the pods are unschedulable."
                  .formatted(claim.describe(), name),
              NearNames.didYouMean(name, Kinds.DEVICE_CLASS, subject)
                  + "Install the driver that brings the class, or ask for another.");
        }
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }
}
