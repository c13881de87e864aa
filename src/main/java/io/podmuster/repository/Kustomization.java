package io.podmuster.repository;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Documents;
import io.podmuster.manifest.InputLimits;
import io.podmuster.manifest.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A kustomization file, and the paths that it lists. */
record Kustomization(Path file, Field root) {
  static final List<String> NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

  private static final List<String> RESOURCES = List.of("resources", "bases", "components");
  private static final List<String> PARTS =
      List.of(
          "patches",
          "patchesStrategicMerge",
          "patchesJson6902",
          "replacements",
          "transformers",
          "generators",
          "validators",
          "configurations",
          "crds",
          "openapi",
          "configMapGenerator",
          "secretGenerator");
  private static final List<String> PATH_KEYS = List.of("path", "files", "envs", "env");

  /** Empty if the folder has none that can be read. */
  static Optional<Kustomization> in(Path folder) {
    for (String name : NAMES) {
      Path file = folder.resolve(name);
      try {
        if (Files.isRegularFile(file) && Files.size(file) <= InputLimits.FILE_BYTES) {
          return Documents.parse(SourceText.decode(name, Files.readAllBytes(file)))
              .readable()
              .stream()
              .findFirst()
              .map(document -> new Kustomization(file, document.root()));
        }
      } catch (IOException e) {
        return Optional.empty();
      }
    }
    return Optional.empty();
  }

  Path folder() {
    return Objects.requireNonNullElse(file.getParent(), Path.of("."));
  }

  boolean isComponent() {
    return root.get("kind").is("Component");
  }

  /** The files and folders whose objects it takes. */
  List<Path> resources() {
    return local(entries(RESOURCES));
  }

  /** The patches and other files that are never applied as they are. */
  List<Path> parts() {
    return local(entries(PARTS));
  }

  /** What its patches are for, each with a kind and a name. One that lacks either is for any. */
  List<Field> targets() {
    List<Field> targets = new ArrayList<>();
    for (String key : List.of("patches", "patchesStrategicMerge", "patchesJson6902")) {
      for (Field patch : root.get(key).items()) {
        String source = patch.get("patch").or(patch.get("path")).or(patch).text();
        if (patch.get("target").isPresent()) {
          targets.add(patch.get("target"));
        } else {
          local(List.of(source)).stream()
              .findFirst()
              .map(Kustomization::documentsOf)
              .orElseGet(() -> Documents.parse(source).readable())
              .forEach(
                  each ->
                      targets.add(
                          Field.of(
                              Json.object()
                                  .put("kind", each.root().get("kind").text())
                                  .put("name", Meta.name(each.root())))));
        }
      }
    }
    if (root.get("replacements").or(root.get("transformers")).isPresent()) {
      targets.add(Field.ABSENT);
    }
    return targets;
  }

  boolean addsLabels() {
    return root.get("commonLabels").or(root.get("labels")).isPresent();
  }

  private static List<Document> documentsOf(Path file) {
    try {
      return Documents.parse(SourceText.decode(file.toString(), InputReader.bytesOf(file)))
          .readable();
    } catch (IOException e) {
      return List.of();
    }
  }

  /** An entry that is no file here, which kustomize would try to download. */
  Optional<String> missing() {
    return Lists.first(
        entries(Lists.concat(RESOURCES, PARTS)),
        entry ->
            entry.contains("\n")
                ? entry.matches("(?s).*path:\\s*\\S*://.*")
                : local(List.of(entry)).isEmpty());
  }

  private List<String> entries(List<String> keys) {
    List<String> entries = new ArrayList<>();
    keys.forEach(key -> collect(root.get(key), entries));
    return entries;
  }

  private static void collect(Field value, List<String> entries) {
    if (!value.text().isEmpty()) {
      // A generator's file may be written as KEY=PATH.
      entries.add(value.text().replaceFirst("^[\\w.-]+=", ""));
    } else if (value.node().isObject()) {
      PATH_KEYS.forEach(key -> collect(value.get(key), entries));
    }
    value.items().forEach(item -> collect(item, entries));
  }

  private List<Path> local(List<String> entries) {
    List<Path> paths = new ArrayList<>();
    for (String entry : entries) {
      try {
        paths.add(folder().resolve(entry).toRealPath());
      } catch (IOException | InvalidPathException ignored) {
        // An inline patch or a URL.
      }
    }
    return paths;
  }

  /** Itself, and every kustomization that it builds on. */
  List<Kustomization> withBases() {
    List<Kustomization> all = new ArrayList<>(List.of(this));
    Set<Path> seen = new HashSet<>();
    for (int i = 0; i < all.size(); i++) {
      Lists.concat(all.get(i).resources(), all.get(i).parts()).stream()
          .filter(path -> Files.isDirectory(path) && seen.add(path))
          .forEach(path -> in(path).ifPresent(all::add));
    }
    return all;
  }
}
