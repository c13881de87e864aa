package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import java.util.Map;

final class AdminAccess extends ClaimRule {
  private static final String LABEL = "resource.kubernetes.io/admin-access";
  private static final String EARLIER_LABEL = "resource.k8s.io/admin-access";

  AdminAccess() {
    super(
        "dra.admin-access",
        "A claim template asks for admin access in a namespace that does not allow it, so no claim is made and the pod stays Pending.");
  }

  @Override
  void check(Template template, Map<String, PodClaim> claims, Report report) {
    String namespace = template.workload().namespace();
    for (PodClaim claim : claims.values()) {
      if (!claim.isShared()
          && Lists.any(claim.requests(), DeviceRequest::hasAdminAccess)
          && template
              .subject()
              .lookup(Kinds.NAMESPACE, namespace)
              .found()
              .filter(AdminAccess::forbids)
              .isPresent()) {
        report.add(
            claim.source(),
            "%s asks for adminAccess, which namespace %s does not allow, so no claim is made and the pods stay Pending."
                .formatted(claim.describe(), namespace),
            "Remove adminAccess, or have the namespace labelled " + LABEL + "=true.");
      }
    }
  }

  private static boolean forbids(Field namespace) {
    return !namespace.label(LABEL).is("true") && !namespace.label(EARLIER_LABEL).is("true");
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }
}
