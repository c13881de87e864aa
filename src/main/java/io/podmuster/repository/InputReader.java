package io.podmuster.repository;

import io.podmuster.kube.Lists;
import io.podmuster.manifest.InputLimits;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.model.Registry;
import io.podmuster.report.RunOutcome;
import io.podmuster.report.SkippedFiles;
import io.podmuster.repository.InputFile.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the files, folders and standard input that a command line names, each of them once. */
public final class InputReader {
  /**
   * @param stdinName what to call standard input
   */
  public record Options(
      String namespace, List<String> excluded, boolean renders, String stdinName) {}

  private final Options options;
  private final RunOutcome outcome;
  private final Triage triage;
  private final Ignores ignores;
  private final Set<Path> seen = new HashSet<>();
  private Overlays overlays = new Overlays(List.of());
  private final List<InputFile> files = new ArrayList<>();

  public InputReader(Options options, Registry registry, RunOutcome outcome) {
    this.options = options;
    this.outcome = outcome;
    this.triage = new Triage(registry, options.namespace(), outcome);
    this.ignores = new Ignores(options.excluded());
  }

  /** Named files come first, so that a folder that holds one does not pass it over. */
  public List<InputFile> read(List<String> arguments) {
    SortedMap<Path, Walk> walks = new TreeMap<>();
    for (String argument : arguments) {
      try {
        if (argument.equals("-")) {
          add(options.stdinName(), System.in.readNBytes(InputLimits.FILE_BYTES + 1), Origin.NAMED);
        } else if (ignores.excludes(Path.of(argument))) {
          outcome.skipFile(SkippedFiles.EXCLUDED, nameOf(Path.of(argument)));
        } else if (Files.isDirectory(Path.of(argument))) {
          walks.put(Path.of(argument), Walk.of(Path.of(argument), ignores));
        } else {
          readFile(Path.of(argument), Origin.NAMED);
        }
      } catch (IOException | InvalidPathException e) {
        fail(argument, e);
      }
    }
    List<Kustomization> kustomizations =
        walks.values().stream().flatMap(walk -> walk.kustomizations.stream()).toList();
    if (options.renders()) {
      renderOverlays(kustomizations);
    }
    overlays = new Overlays(kustomizations);
    setPartsAside(kustomizations, walks.values());
    walks.forEach(this::readFolder);
    return files;
  }

  /** Those of the folders that have been read. */
  public Overlays overlays() {
    return overlays;
  }

  private void setPartsAside(List<Kustomization> kustomizations, Collection<Walk> walks) {
    Set<Path> parts = new HashSet<>();
    Set<Path> resources = new HashSet<>();
    Set<Path> folders = Set.copyOf(Lists.map(kustomizations, Kustomization::folder));
    for (Kustomization each : kustomizations) {
      parts.addAll(each.parts());
      resources.addAll(each.resources());
      seen.add(real(each.file()));
    }
    walks.stream()
        .flatMap(walk -> walk.files.stream())
        .filter(
            file ->
                (parts.contains(real(file)) || isSparePatch(file, folders))
                    && !resources.contains(real(file))
                    && seen.add(real(file)))
        .forEach(file -> outcome.skipFile(SkippedFiles.PATCH, nameOf(file)));
  }

  /** One that its kustomization has commented out, or leaves to the reader. */
  private static boolean isSparePatch(Path file, Set<Path> kustomized) {
    Path folder = file.getParent();
    for (int up = 0; up < 2 && folder != null; up++, folder = folder.getParent()) {
      if (kustomized.contains(folder)) {
        return folder.relativize(file).toString().matches("(?is)(.*[^a-z])?patch(es)?[^a-z].*")
            && isPartial(file);
      }
    }
    return false;
  }

  /** A whole workload has an image, and a selector or a restart policy. */
  private static boolean isPartial(Path file) {
    try {
      String text = new String(bytesOf(file), StandardCharsets.UTF_8);
      return !text.contains("image:")
          || !(text.contains("selector:") || text.contains("restartPolicy:"));
    } catch (IOException e) {
      return false;
    }
  }

  /** Those that no other one builds on. The files of one that renders are not judged again. */
  private void renderOverlays(List<Kustomization> kustomizations) {
    Set<Path> bases = new HashSet<>();
    kustomizations.forEach(each -> bases.addAll(Lists.concat(each.resources(), each.parts())));
    for (Kustomization overlay : kustomizations) {
      if (!overlay.isComponent() && !bases.contains(real(overlay.folder()))) {
        try {
          add(nameOf(overlay.file()), Renderer.overlay(overlay), Origin.RENDERED);
          overlay
              .withBases()
              .forEach(each -> seen.addAll(Lists.concat(each.resources(), each.parts())));
        } catch (IOException e) {
          cannotRender(overlay.file(), e);
        }
      }
    }
  }

  private void readFolder(Path folder, Walk walk) {
    if (walk.foundNothing()) {
      fail(folder.toString(), "The folder holds no .yaml, .yml or .json file.");
    }
    walk.failures.forEach((path, problem) -> fail(nameOf(path), problem));
    walk.ignored.forEach(path -> outcome.skipFile(SkippedFiles.EXCLUDED, nameOf(path)));
    walk.charts.stream()
        .filter(chart -> seen.add(real(chart.resolve(Walk.CHART))))
        .forEach(this::readChart);
    walk.files.forEach(file -> readFile(file, Origin.WALKED));
  }

  private void readChart(Path folder) {
    if (options.renders()) {
      try {
        add(
            nameOf(folder.resolve(Walk.CHART)),
            Renderer.chart(folder, options.namespace()),
            Origin.RENDERED);
        return;
      } catch (IOException e) {
        cannotRender(folder.resolve(Walk.CHART), e);
      }
    }
    outcome.skipFile(SkippedFiles.CHART, nameOf(folder));
  }

  private void cannotRender(Path file, IOException problem) {
    outcome.add(
        new InputProblem(
            Location.startOf(nameOf(file)),
            "This could not be rendered: " + problem.getMessage(),
            false));
  }

  private void readFile(Path file, Origin origin) {
    try {
      if (!Files.isRegularFile(file) || seen.add(file.toRealPath())) {
        add(nameOf(file), bytesOf(file), origin);
      }
    } catch (IOException e) {
      fail(nameOf(file), e);
    }
  }

  private void add(String name, byte[] bytes, Origin origin) {
    triage.read(name, bytes, origin).ifPresent(files::add);
  }

  static byte[] bytesOf(Path file) throws IOException {
    try (InputStream content = Files.newInputStream(file)) {
      return content.readNBytes(InputLimits.FILE_BYTES + 1);
    }
  }

  /** Code scanning services match "a.yaml" with a file of the repository, but not "./a.yaml". */
  private static String nameOf(Path file) {
    return file.toString().startsWith("./") ? file.toString().substring(2) : file.toString();
  }

  static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path;
    }
  }

  private void fail(String name, Exception problem) {
    if (problem instanceof NoSuchFileException) {
      fail(name, "There is no such file or folder.");
    } else {
      fail(
          name,
          problem instanceof AccessDeniedException
              ? "Permission is denied."
              : problem.getMessage() + ".");
    }
  }

  private void fail(String name, String reason) {
    outcome.add(InputProblem.unreadable(name, reason));
  }
}
