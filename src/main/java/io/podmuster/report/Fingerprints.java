package io.podmuster.report;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Digests;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.rules.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Names a finding by its file, object, rule and field, so that it stays the same when lines move or
 * its wording changes.
 */
final class Fingerprints {
  private static final int BYTES = 16;

  private Fingerprints() {}

  static String of(JudgedObject object, Finding finding) {
    List<String> parts =
        new ArrayList<>(
            List.of(
                object.locate(FieldPath.ROOT).map(Fingerprints::pathOf).orElse(""),
                object.title(),
                finding.rule(),
                finding.severity().toString()));
    Field at = object.source() == null ? Field.ABSENT : object.source().root();
    for (Object step : finding.field().segments()) {
      at = step instanceof Integer index ? at.item(index) : at.key(step.toString());
      // An item keeps its name when another is put before it.
      parts.add(
          step instanceof Integer
              ? at.get("name").or(at.get("groupName")).textOr(step.toString())
              : step.toString());
    }
    return hash(parts);
  }

  static String of(InputProblem problem) {
    return hash(
        List.of(
            pathOf(problem.at()), problem.at().text(), problem.message().replaceAll("\\d+", "")));
  }

  private static String pathOf(Location at) {
    return Path.of("")
        .toAbsolutePath()
        .relativize(Path.of(at.file().replace('\0', '?')).toAbsolutePath().normalize())
        .toString();
  }

  private static String hash(List<String> parts) {
    return HexFormat.of().formatHex(Digests.sha256(String.join("\n", parts)), 0, BYTES);
  }
}
