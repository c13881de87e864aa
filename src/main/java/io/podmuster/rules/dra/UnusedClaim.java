package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class UnusedClaim extends ClaimRule {
  UnusedClaim() {
    super(
        "dra.unused-claim",
        "A pod declares a claim that no container uses. The devices are allocated all the same, and nothing sees them.");
  }

  @Override
  void check(Template template, Map<String, PodClaim> claims, Report report) {
    Set<String> used = new HashSet<>();
    for (Field container : template.containers()) {
      used.addAll(Values.names(container.get("resources", "claims")));
    }
    // A dangling use is most likely this very claim, misspelt, and is reported as such.
    if (!claims.keySet().containsAll(used)) {
      return;
    }
    Field replaced = replacedList(template);
    for (PodClaim claim : claims.values()) {
      if (!used.contains(claim.name()) && !isNetworkInterface(claim)) {
        Field at = claim.entry();
        boolean displaced = at.path().beyond().isPresent() && replaced.isPresent();
        report.add(
            displaced ? replaced : at,
            "No container uses claim \"%s\", so its devices are allocated but nothing sees them."
                .formatted(claim.name()),
            displaced
                ? "A patch replaces a container's whole list of claims. List \"%s\" in it too."
                    .formatted(claim.name())
                : "Add it to a container's resources.claims, or remove it from the pod.");
      }
    }
  }

  /**
   * Network drivers put an interface into the pod itself, so no container has to name the claim.
   */
  private static boolean isNetworkInterface(PodClaim claim) {
    List<DeviceRequest> requests = claim.requests();
    return !requests.isEmpty() && requests.stream().allMatch(DeviceRequest::isForNetworking);
  }

  /** The list of claims that a workload's patch has put in the place of its runtime's, if any. */
  private static Field replacedList(Template template) {
    if (!template.workload().usesRuntime()) {
      return Field.ABSENT;
    }
    return template.containers().stream()
        .map(container -> container.get("resources", "claims"))
        .filter(list -> list.isPresent() && template.workload().patchesWith(list))
        .findFirst()
        .orElse(Field.ABSENT);
  }
}
