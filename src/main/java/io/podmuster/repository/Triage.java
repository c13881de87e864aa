package io.podmuster.repository;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.InputLimits;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.manifest.Manifests;
import io.podmuster.manifest.SourceText;
import io.podmuster.model.Registry;
import io.podmuster.report.RunOutcome;
import io.podmuster.report.SkippedFiles;
import io.podmuster.repository.InputFile.Origin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a manifest from a template, and from a file that is meant for another program. */
public final class Triage {
  private static final String NO_OBJECTS = "not Kubernetes objects";
  private static final List<Pattern> KEYS =
      Lists.map(
          List.of("apiVersion", "kind", "metadata"), key -> Pattern.compile(key + "[\"']? ?:"));

  private static final String CRD = "\nkind: CustomResourceDefinition\n";
  private static final int LARGE_CRD = 64 << 10;

  private final Registry registry;
  private final String namespace;
  private final RunOutcome outcome;

  Triage(Registry registry, String namespace, RunOutcome outcome) {
    this.registry = registry;
    this.namespace = namespace;
    this.outcome = outcome;
  }

  /**
   * Empty if it holds nothing to judge or consult. What is wrong with it, or left out, goes into
   * the outcome.
   */
  Optional<InputFile> read(String name, byte[] bytes, Origin origin) {
    SourceText whole = SourceText.decode(name, bytes);
    SourceText source = origin == Origin.NAMED ? whole : withoutLargeCrds(whole);
    if (origin != Origin.NAMED && !mayBeManifest(source)) {
      outcome.skip(NO_OBJECTS, 1);
      return Optional.empty();
    }
    Manifests manifests = new Manifests(registry, namespace);
    if (bytes.length > InputLimits.FILE_BYTES) {
      manifests.add(name, bytes);
    } else {
      manifests.add(
          origin == Origin.RENDERED ? source.asRendered() : source, origin == Origin.NAMED);
    }
    Optional<Location> action =
        manifests.problems().stream()
            .filter(InputProblem::fatal)
            .findFirst()
            .filter(Placeholders::explain)
            .map(InputProblem::at);
    if (action.isPresent() && origin != Origin.RENDERED) {
      reportUnrendered(action.get(), origin, false, outcome);
      return Optional.empty();
    }
    return sort(name, manifests, origin);
  }

  /** Other programs use each of these keys too, but rarely two of them. */
  private static boolean mayBeManifest(SourceText source) {
    return Kustomization.NAMES.contains(source.name().substring(source.name().lastIndexOf('/') + 1))
        || Lists.filter(KEYS, key -> key.matcher(source.text()).find()).size() > 1;
  }

  private Optional<InputFile> sort(String name, Manifests manifests, Origin origin) {
    List<Document> objects = new ArrayList<>();
    List<String> others = new ArrayList<>();
    Set<Kind> unnamed = new HashSet<>();
    Optional<Location> first = Optional.empty();
    for (Document document : manifests.objects()) {
      Kind kind = registry.kindOf(document.root()).orElse(null);
      Optional<Location> placeholder = kind == null ? Optional.empty() : Placeholders.in(document);
      if (kind != null && placeholder.isPresent() && registry.isJudged(kind)) {
        reportUnrendered(first.orElse(placeholder.get()), origin, false, outcome);
        return Optional.empty();
      } else if (placeholder.isPresent()) {
        first = first.or(() -> placeholder);
        unnamed.add(kind);
      } else if (isPodTemplate(
          document.root(), origin == Origin.WALKED && name.matches("(?is).*template[^/]*"))) {
        outcome.skip("pod templates that another program completes", 1);
      } else if (kind != null || Snapshot.isHeader(document.root())) {
        objects.add(document);
      } else {
        others.add(titleOf(document.root()));
      }
    }
    manifests.problems().forEach(outcome::add);
    outcome.skip(NO_OBJECTS, manifests.unrelated());
    others.forEach(outcome::skipKind);
    boolean judgesAny =
        Lists.any(
            objects, each -> registry.kindOf(each.root()).filter(registry::isJudged).isPresent());
    first.ifPresent(at -> reportUnrendered(at, origin, judgesAny, outcome));
    return objects.isEmpty()
        ? Optional.empty()
        : Optional.of(new InputFile(name, origin, objects, first, unnamed));
  }

  /** A file that the user named, and that cannot be judged, must not pass. */
  public static void reportUnrendered(
      Location at, Origin origin, boolean judgedInPart, RunOutcome outcome) {
    if (origin == Origin.NAMED && !judgedInPart) {
      outcome.add(
          InputProblem.fatal(
              at,
              "This is an unrendered template. Render it first, as in: helm template CHART | podmuster check -, or envsubst <FILE | podmuster check -"));
    } else {
      outcome.skipFile(SkippedFiles.UNRENDERED, at.file());
    }
  }

  /** Spark and Flink take a part of a pod, which kubectl never sees. */
  private static boolean isPodTemplate(Field object, boolean isCalledOne) {
    List<Field> containers = object.get("spec", "containers").items();
    return Kinds.POD.describes(object)
        && ((isCalledOne && containers.isEmpty())
            || Lists.any(
                containers,
                container ->
                    container.get("image").isAbsent()
                        && (isCalledOne
                            || container
                                .get("name")
                                .text()
                                .matches("spark-kubernetes-.*|flink-main-container"))));
  }

  /**
   * Generated CRDs are most of some repositories' bytes, and no rule reads one. The lines keep
   * their numbers.
   */
  private static SourceText withoutLargeCrds(SourceText source) {
    String text = source.text();
    StringBuilder kept = new StringBuilder();
    int copied = 0;
    for (int at = text.indexOf(CRD); at >= 0; at = text.indexOf(CRD, at + 1)) {
      int separator = text.indexOf("\n---", at);
      int end = separator < 0 ? text.length() : separator;
      int spec = text.indexOf("\nspec:", at);
      if (spec >= 0 && end - spec > LARGE_CRD) {
        kept.append(text, copied, spec);
        for (int line = spec; line >= 0 && line < end; line = text.indexOf('\n', line + 1)) {
          kept.append('\n');
        }
        copied = end;
      }
      at = Math.max(at, end - 1);
    }
    return copied == 0
        ? source
        : SourceText.of(source.name(), kept.append(text, copied, text.length()).toString());
  }

  /** With the API version where that is what keeps an object from being judged. */
  private String titleOf(Field object) {
    String name = object.get("kind").text();
    return Lists.any(registry.judged(), kind -> kind.name().equalsIgnoreCase(name))
        ? name + " of " + object.get("apiVersion").text()
        : name;
  }
}
