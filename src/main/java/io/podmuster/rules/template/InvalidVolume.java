package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Map;

final class InvalidVolume extends TemplateRule {
  private static final List<String> SOURCES =
      List.of(
          "emptyDir",
          "hostPath",
          "secret",
          "configMap",
          "persistentVolumeClaim",
          "projected",
          "downwardAPI",
          "csi",
          "ephemeral",
          "nfs");
  private static final Map<String, String> REQUIRED =
      Map.of(
          "hostPath", "path",
          "secret", "secretName",
          "configMap", "name",
          "persistentVolumeClaim", "claimName",
          "csi", "driver",
          "nfs", "server");

  InvalidVolume() {
    super(
        "template.invalid-volume",
        Severity.DENY,
        "A volume has two sources or an incomplete one, or a mount has no name, no path, a repeated path or a subPath that leaves the volume.");
  }

  @Override
  protected void check(Template template, Report report) {
    for (Field volume : template.spec().get("volumes").items()) {
      checkVolume(template, volume, report);
    }
    for (Field container : template.containers()) {
      List<Field> mounts = container.get("volumeMounts").items();
      mounts.forEach(mount -> checkMount(container, mount, report));
      for (Field path : Values.repeats(mounts, "mountPath")) {
        report.add(
            path,
            "%s has two mounts at %s%s"
                .formatted(Template.describe(container), path.text(), REFUSED),
            "Give each mount its own path.");
      }
    }
  }

  private static void checkVolume(Template template, Field volume, Report report) {
    List<String> sources = Values.setAmong(volume, SOURCES);
    String name = volume.get("name").text();
    if (sources.size() > 1) {
      mayBeReplaced(template, report)
          .add(
              Values.nearer(volume.get(sources.get(1)), volume.get(sources.get(0))),
              "Volume \"%s\" has more than one source (%s)%s"
                  .formatted(name, String.join(", ", sources), REFUSED),
              template.workload().usesRuntime()
                  ? "A patch adds to the runtime's volume of the same name. Give the new volume another name."
                  : "Keep one source.");
      return;
    }
    for (String source : sources) {
      String member = REQUIRED.get(source);
      if (member != null && !template.isRuntime() && Values.isBlank(volume.get(source, member))) {
        mayBeReplaced(template, report)
            .add(
                volume.get(source, member),
                "Volume \"%s\" has no %s.%s%s".formatted(name, source, member, REFUSED),
                "Set " + member + ".");
      }
    }
  }

  private static Report mayBeReplaced(Template template, Report report) {
    return report.doubtfulUnless(!template.set().supplies().replacesVolumes());
  }

  private static void checkMount(Field container, Field mount, Report report) {
    for (String member : List.of("name", "mountPath")) {
      if (Values.isBlank(mount.get(member))) {
        report.add(
            mount.get(member),
            Template.describe(container) + " has a mount without a " + member + REFUSED,
            "Set " + member + ".");
      }
    }
    Field subPath = mount.get("subPath");
    if (Values.breaks(subPath, InvalidVolume::staysInside)) {
      report.add(
          subPath,
          "The subPath \"" + subPath.text() + "\" leads out of its volume" + REFUSED,
          "Use a relative path without \"..\".");
    }
  }

  private static boolean staysInside(String path) {
    return !path.startsWith("/") && !("/" + path + "/").contains("/../");
  }
}
