package io.podmuster.manifest;

import io.podmuster.json.FieldPath;
import io.podmuster.kube.Kind;
import io.podmuster.model.Registry;
import io.podmuster.rules.NearNames;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;

/** Tells a kind that Podmuster does not know from a slip in the name of one that it does. */
final class Misspellings {
  private Misspellings() {}

  static Optional<InputProblem> of(Document document, Registry registry) {
    String apiVersion = document.root().get("apiVersion").text();
    String name = document.root().get("kind").text();
    String group = essence(Kind.groupOf(apiVersion));
    Location atKind = document.locate(FieldPath.of("kind"));
    for (Kind kind : registry.kinds()) {
      for (String version :
          kind.name().equalsIgnoreCase(essence(name)) ? kind.versions() : List.<String>of()) {
        if (essence(kind.apiVersion(version)).equals(essence(apiVersion))) {
          return Optional.of(
              InputProblem.fatal(
                  kind.name().equals(name) ? document.locate(FieldPath.of("apiVersion")) : atKind,
                  "Kubernetes takes only the exact spelling: apiVersion \"%s\" and kind \"%s\"."
                      .formatted(kind.apiVersion(version), kind.name())));
        }
      }
    }
    List<String> neighbours =
        registry.kinds().stream()
            .filter(kind -> essence(kind.group()).equals(group))
            .map(Kind::name)
            .toList();
    return NearNames.nearest(name, neighbours)
        .map(
            near ->
                new InputProblem(
                    atKind,
                    "The kind \"%s\" is not known, so this object is not judged. Did you mean \"%s\"?"
                        .formatted(name, near),
                    false));
  }

  /** Without case, width, spaces and punctuation. */
  private static String essence(String text) {
    StringBuilder essence = new StringBuilder();
    Normalizer.normalize(text, Normalizer.Form.NFKC)
        .chars()
        .filter(Character::isLetterOrDigit)
        .forEach(c -> essence.append((char) Character.toLowerCase(c)));
    return essence.toString();
  }
}
