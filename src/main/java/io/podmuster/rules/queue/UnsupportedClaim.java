package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kueue.TemplateRequest;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.KueueResources;

final class UnsupportedClaim extends KueueRule {
  UnsupportedClaim() {
    super(
        "queue.unsupported-claim",
        "A device claim has a form that is valid in Kubernetes but that Kueue cannot count, so the workload is never admitted.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    for (Field template : subject.workload().templates()) {
      for (Field claim : template.get("spec", "resourceClaims").items()) {
        Field name = claim.get("resourceClaimName");
        if (!name.text().isEmpty()) {
          report.add(
              name,
              "The pod names ResourceClaim %s directly. Kueue counts only claims made from a template, and will never admit the workload."
                  .formatted(name.text()),
              "Use resourceClaimTemplateName.");
        }
      }
      for (TemplateRequest request :
          TemplateRequest.ofPod(template, subject.cluster(), subject.workload().namespace())) {
        checkRequest(request, subject.settings().queue().resources(), report);
      }
    }
  }

  private static void checkRequest(
      TemplateRequest request, KueueResources settings, Report report) {
    if (request.hasAlternatives()) {
      add(request, "uses firstAvailable", "Request one device class, with exactly.", report);
    } else if (request.isAdminAccess()) {
      return;
    } else if (request.takesAll()) {
      add(
          request,
          "has allocationMode All",
          "Request a number of devices, with allocationMode ExactCount.",
          report);
    } else if (settings.areGiven() && settings.mappingOf(request.deviceClass()).isEmpty()) {
      add(
          request,
          "asks for the unmapped DeviceClass " + request.deviceClass(),
          "Ask an administrator to add the class to Kueue's resources.deviceClassMappings, and to Podmuster's queue.resources.",
          report);
    }
  }

  private static void add(TemplateRequest request, String fault, String fix, Report report) {
    report.add(
        request.at(),
        "Request \"%s\" of ResourceClaimTemplate %s %s. Kueue cannot count that, and will never admit the workload."
            .formatted(request.request().get("name").text(), request.at().text(), fault),
        fix);
  }
}
