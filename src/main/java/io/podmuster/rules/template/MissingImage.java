package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.model.RuntimeUse;
import io.podmuster.model.Supplies;
import io.podmuster.model.Workload;
import io.podmuster.rules.DoubtfulReport;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.Optional;

final class MissingImage extends TemplateRule {
  MissingImage() {
    super(
        "template.missing-image",
        Severity.DENY,
        "A container has no image, or one with space around it. A runtime may leave its node container's image to the TrainJob.");
  }

  @Override
  protected void check(Template template, Report report) {
    Workload workload = template.workload();
    Report faults = null;
    for (Field container : template.containers()) {
      Field image = container.get("image");
      boolean blank = Values.isBlank(image);
      if ((!blank && image.text().equals(image.text().trim()))
          || template.isNeverUsed()
          || (template.isRuntime() && template.set().supplies().imageOverridden().test(container))
          || Template.isAddedByPatch(workload, container)) {
        continue;
      }
      if (!blank && image.text().isBlank() && isFilledByTrigger(workload)) {
        continue;
      }
      if (!blank) {
        report.add(
            image,
            Template.describe(container) + " has white space around its image" + REFUSED,
            image.text().isBlank()
                ? "Name the image."
                : "Write the image as \"" + image.text().trim() + "\".");
        continue;
      }
      Optional<RuntimeUse> settable =
          workload
              .definition()
              .runtimeUse()
              .filter(use -> template.set().supplies().imageOverridden().test(container));
      if (faults == null) {
        faults = DoubtfulReport.when(Supplies.asksForInjection(template.pod()), report);
      }
      faults.add(
          image,
          Template.describe(container) + " has no image" + REFUSED,
          settable
              .map(use -> "Set " + use.overrides() + ".image.")
              .orElse("Set the container's image."));
    }
  }

  /** Kubernetes takes a blank image in a template, and OpenShift then writes the real one. */
  private static boolean isFilledByTrigger(Workload workload) {
    return !workload.is(Kinds.POD)
        && workload.object().annotation("image.openshift.io/triggers").isPresent();
  }
}
