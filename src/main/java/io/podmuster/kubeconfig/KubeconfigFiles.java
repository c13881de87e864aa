package io.podmuster.kubeconfig;

import io.podmuster.manifest.Document;
import io.podmuster.manifest.Documents;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.SourceText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that kubectl would read. The first that holds a name, or a current context, wins. */
record KubeconfigFiles(List<KubeconfigField> files) {
  static KubeconfigFiles find(@Nullable Path given, Map<String, String> environment) {
    List<KubeconfigField> files = new ArrayList<>();
    for (Path path : given == null ? usualPaths(environment) : List.of(given)) {
      read(path).ifPresent(files::add);
    }
    return new KubeconfigFiles(List.copyOf(files));
  }

  private static List<Path> usualPaths(Map<String, String> environment) {
    String listed = environment.getOrDefault("KUBECONFIG", "");
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    Stream<Path> paths =
        listed.isEmpty()
            ? Stream.of(Path.of(home, ".kube", "config"))
            : Stream.of(listed.split(File.pathSeparator))
                .filter(name -> !name.isEmpty())
                .map(Path::of);
    // One that exists and cannot be read must stop the command, or a later file would win.
    return paths.filter(path -> !Files.notExists(path)).distinct().toList();
  }

  private static Optional<KubeconfigField> read(Path path) {
    Documents documents;
    try {
      documents = Documents.parse(SourceText.decode("", Files.readAllBytes(path)));
    } catch (IOException e) {
      throw new KubeconfigException("cannot read " + path);
    }
    Optional<Document> first = documents.readable().stream().findFirst();
    Optional<InputProblem> problem =
        Stream.concat(
                documents.unreadable().stream(),
                first.stream().flatMap(document -> document.problems().stream()))
            .filter(InputProblem::fatal)
            .findFirst();
    if (problem.isPresent()) {
      // The parser's own words may quote a token.
      throw new KubeconfigException(
          path + " is not valid YAML, near line " + problem.get().at().line());
    }
    return first.map(document -> new KubeconfigField(path, "", document.root()));
  }

  boolean holdAContext() {
    return currentContext().isPresent()
        || files.stream().anyMatch(file -> !file.get("contexts").items().isEmpty());
  }

  Optional<String> currentContext() {
    return files.stream()
        .map(file -> file.get("current-context").text())
        .filter(name -> !name.isEmpty())
        .findFirst();
  }

  /** The {@code context}, {@code cluster} or {@code user} of this name. */
  Optional<KubeconfigField> named(String section, String name) {
    for (KubeconfigField file : files) {
      KubeconfigField list = file.get(section + "s");
      List<KubeconfigField> found =
          list.items().stream().filter(item -> item.get("name").text().equals(name)).toList();
      if (found.size() > 1) {
        throw list.problem("holds \"" + name + "\" twice");
      }
      if (!found.isEmpty()) {
        return Optional.of(found.get(0).get(section).titled(section + " \"" + name + "\""));
      }
    }
    return Optional.empty();
  }
}
