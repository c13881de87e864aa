package io.podmuster.cli;

import io.podmuster.json.Field;
import io.podmuster.judge.Catalogue;
import io.podmuster.judge.Coverage;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Location;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.report.JudgedObject;
import io.podmuster.report.RunOutcome;
import io.podmuster.repository.InputFile;
import io.podmuster.repository.InputIndex;
import io.podmuster.repository.Overlays;
import io.podmuster.repository.Placeholders;
import io.podmuster.repository.Silences;
import io.podmuster.repository.Triage;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.TooLarge;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Judges the files that have been read, each by what it may conclude from the others. */
final class FileJudge {
  private record Judged(Kind kind, Document document, String namespace, Judgement judgement) {}

  private final Context context;
  private final Registry registry;
  private final Coverage coverage;
  private final RunOutcome outcome;
  private final Inputs.Visitor visitor;
  private final JudgedParents parents;
  private final String namespace;

  FileJudge(
      Context context,
      Coverage coverage,
      String namespace,
      RunOutcome outcome,
      Inputs.Visitor visitor) {
    this.context = context;
    this.registry = context.registry();
    this.coverage = coverage;
    this.namespace = namespace;
    this.outcome = outcome;
    this.visitor = visitor;
    this.parents = new JudgedParents(registry);
  }

  void judge(List<InputFile> files, InputIndex index, Overlays overlays) {
    files.forEach(file -> file.objects().forEach(document -> parents.add(document.root())));
    for (InputFile file : files) {
      Context seen = context.with(index.viewFrom(file));
      coverage.lookAt(seen);
      List<Judged> judged = new ArrayList<>();
      file.objects().forEach(document -> judge(document).ifPresent(judged::add));
      Optional<Location> placeholder = placeholderIn(judged, file);
      if (placeholder.isPresent()) {
        Triage.reportUnrendered(placeholder.get(), file.origin(), false, outcome);
      } else {
        judged.forEach(
            each ->
                report(
                    each,
                    seen,
                    finding -> overlays.mayMend(finding, each.document().root(), file)));
      }
    }
    outcome.addAmbiguities(index.ambiguities());
  }

  private Optional<Judged> judge(Document document) {
    Field object = document.root();
    Kind kind = registry.kindOf(object).orElseThrow();
    if (!registry.isJudged(kind, context.settings())) {
      if (registry.cached().contains(kind)) {
        outcome.consultKind(kind.name());
      } else {
        outcome.skipKind(kind.name());
      }
      return Optional.empty();
    }
    if (parents.standFor(object)) {
      outcome.skip(JudgedParents.CHILDREN, 1);
      return Optional.empty();
    }
    String home = object.get("metadata", "namespace").textOr(namespace);
    return Optional.of(
        new Judged(
            kind, document, home, DuplicateRefusals.drop(coverage.judge(kind, object, home))));
  }

  private static Optional<Location> placeholderIn(List<Judged> judged, InputFile file) {
    return judged.stream()
        .flatMap(
            each ->
                each.judgement().findings().stream()
                    .filter(
                        finding -> Placeholders.explain(finding, each.document(), file.origin()))
                    .map(finding -> each.document().locate(finding.field())))
        .findFirst();
  }

  private void report(Judged judged, Context seen, Predicate<Finding> mayBeMended) {
    Document document = judged.document();
    List<Finding> found =
        Lists.filter(
            judged.judgement().findings(), finding -> finding.severity() != Severity.AUDIT);
    List<Finding> shown = Lists.filter(found, mayBeMended.negate());
    outcome.skip("gaps that an overlay may fill; see --render", found.size() - shown.size());
    Judgement judgement =
        Silences.apply(
            new Judgement(shown, judged.judgement().exemptions()),
            document,
            this::isRule,
            outcome::add);
    outcome.add(
        JudgedObject.of(judged.kind(), document.root(), judged.namespace(), judgement, document));
    visitor.visit(judged.kind(), document.root(), judged.namespace(), judgement, seen);
  }

  private boolean isRule(String id) {
    return id.equals(TooLarge.ID) || Catalogue.of(registry).rule(id).isPresent();
  }
}
