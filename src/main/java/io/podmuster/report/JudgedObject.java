package io.podmuster.report;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Location;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One object with its verdict.
 *
 * @param namespace empty for a cluster-scoped kind
 * @param source where it was written; null for a live object
 */
public record JudgedObject(
    String kind, String namespace, String name, Judgement judgement, @Nullable Document source) {
  public static JudgedObject of(
      Kind kind, Field object, String namespace, Judgement judgement, @Nullable Document source) {
    String name =
        object.get("metadata", "name").textOr(object.get("metadata", "generateName").text());
    return new JudgedObject(
        kind.name(), kind.namespaced() ? namespace : "", name, judgement, source);
  }

  JudgedObject keeping(Predicate<Finding> wanted) {
    return new JudgedObject(
        kind,
        namespace,
        name,
        new Judgement(Lists.filter(judgement.findings(), wanted), judgement.exemptions()),
        source);
  }

  /** As in "Job team-a/score". */
  String title() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }

  Optional<Location> locate(FieldPath field) {
    return Optional.ofNullable(source).map(document -> document.locate(field));
  }

  /** From the top of the file down. */
  List<Finding> findings() {
    return judgement.findings().stream()
        .sorted(
            Comparator.comparingInt(
                finding -> locate(finding.field()).map(Location::start).orElse(0)))
        .toList();
  }
}
