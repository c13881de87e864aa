package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Doubt;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Operators;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.TrainingRuntime;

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
          || Operators.awaitsImage(workload, template.set(), container)
          || Template.isAddedByPatch(workload, container)) {
        continue;
      }
      if (!blank) {
        report.add(
            image,
            Template.describe(container) + " has white space around its image" + REFUSED,
            "Write the image as \"" + image.text().trim() + "\".");
        continue;
      }
      boolean settable =
          workload.is(Kinds.TRAIN_JOB)
              && container.get("name").is(TrainingRuntime.NODE)
              && TrainingRuntime.isTrainerJob(template.set().source());
      if (faults == null) {
        faults = Doubt.when(Operators.asksForInjection(template.pod()), report);
      }
      faults.add(
          image,
          Template.describe(container) + " has no image" + REFUSED,
          settable ? "Set spec.trainer.image." : "Set the container's image.");
    }
  }
}
