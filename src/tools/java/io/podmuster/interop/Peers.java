package io.podmuster.interop;

import io.podmuster.json.Field;
import io.podmuster.testing.Command;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The folder that holds the real programs in {@code bin}, and a checkout of each project. */
record Peers(Path folder) {
  Peers {
    folder = folder.toAbsolutePath();
  }

  List<Path> missing() {
    return Stream.of(Project.values())
        .flatMap(
            project ->
                Stream.concat(
                    project.programs.stream()
                        .map(this::program)
                        .filter(file -> !Files.isExecutable(file)),
                    sources(project).filter(Files::notExists)))
        .toList();
  }

  Path program(String name) {
    return folder.resolve("bin").resolve(name);
  }

  /** The objects that upstream installs. */
  List<Field> manifests(Project project) {
    return sources(project)
        .flatMap(source -> Fixtures.documents(render(source, project.namespace)).stream())
        .toList();
  }

  private Stream<Path> sources(Project project) {
    return project.manifests.stream().map(folder.resolve(project.folder())::resolve);
  }

  private static String render(Path source, String namespace) {
    if (Files.isRegularFile(source)) {
      return Scratch.read(source);
    }
    if (Files.exists(source.resolve("Chart.yaml"))) {
      return Command.run(
              Command.tool("helm"),
              "template",
              source.toString(),
              "--namespace=" + namespace,
              source.endsWith("kai-scheduler")
                  ? "--include-crds"
                  : "--set=plugins.enabled={Coscheduling}")
          .succeeded();
    }
    Path overlay = Scratch.folder("overlay");
    Scratch.write(
        overlay.resolve("kustomization.yaml"),
        "{namespace: %s, resources: ['%s']}".formatted(namespace, overlay.relativize(source)));
    return Command.run(Command.tool("kubectl"), "kustomize", overlay.toString()).succeeded();
  }
}
