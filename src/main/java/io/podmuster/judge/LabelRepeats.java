package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One faulty label is one finding, although a Job inherits its template's labels and several rules
 * may read one.
 */
final class LabelRepeats {
  private static final String GENERAL = "template.";

  private LabelRepeats() {}

  static void drop(Set<Finding> findings, Field object) {
    Map<FieldPath, List<Finding>> byLabel = new HashMap<>();
    for (Finding finding : findings) {
      List<Object> steps = finding.field().segments();
      if (steps.size() > 2 && steps.get(steps.size() - 2).equals("labels")) {
        byLabel.computeIfAbsent(finding.field(), unused -> new ArrayList<>(1)).add(finding);
      }
    }
    Field template = object.get("spec", "template");
    byLabel.forEach(
        (at, same) -> {
          String key = at.segments().get(at.segments().size() - 1).toString();
          boolean inherited =
              at.equals(object.label(key).path())
                  && object.label(key).node().equals(template.label(key).node());
          List<Finding> closer =
              inherited
                  ? byLabel.getOrDefault(template.label(key).path(), List.of())
                  : Lists.filter(same, other -> !other.rule().startsWith(GENERAL));
          same.stream()
              .filter(
                  finding ->
                      finding.rule().startsWith(GENERAL)
                          && Lists.any(
                              closer, other -> other.severity().compareTo(finding.severity()) >= 0))
              .forEach(findings::remove);
        });
  }
}
