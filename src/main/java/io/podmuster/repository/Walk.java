package io.podmuster.repository;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The files, charts and kustomizations below a folder. */
final class Walk extends SimpleFileVisitor<Path> {
  static final String CHART = "Chart.yaml";

  private static final Pattern MANIFEST = Pattern.compile("(?is).*\\.(ya?ml|json)");
  private static final Pattern OF_CHART =
      Pattern.compile("templates|charts|crds|ci|tests|Chart\\.yaml|values.*");

  final SortedSet<Path> files = new TreeSet<>();
  final SortedSet<Path> charts = new TreeSet<>();
  final List<Kustomization> kustomizations = new ArrayList<>();
  final SortedSet<Path> ignored = new TreeSet<>();
  final SortedMap<Path, IOException> failures = new TreeMap<>();

  private final Path root;
  private final Ignores ignores;

  private Walk(Path root, Ignores ignores) {
    this.root = root;
    this.ignores = ignores;
  }

  static Walk of(Path root, Ignores ignores) throws IOException {
    Walk walk = new Walk(root, ignores);
    Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, walk);
    walk.kustomizations.sort(Comparator.comparing(Kustomization::file));
    return walk;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
      throws IOException {
    if (!folder.equals(root) && isLeftOut(folder, true)) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    if (Files.isRegularFile(folder.resolve(CHART))) {
      charts.add(folder);
    }
    Kustomization.in(folder).ifPresent(kustomizations::add);
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    // Reading a pipe or a device might never end, and a link may lead nowhere.
    if (attributes.isRegularFile()
        && MANIFEST.matcher(file.toString()).matches()
        && !isLeftOut(file, false)) {
      files.add(file);
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException problem) throws IOException {
    if (!(problem instanceof FileSystemLoopException)
        && (file.equals(root) || !isLeftOut(file, Files.isDirectory(file)))) {
      failures.put(file, problem);
    }
    return FileVisitResult.CONTINUE;
  }

  private boolean isLeftOut(Path path, boolean isFolder) throws IOException {
    String name = String.valueOf(path.getFileName());
    if (name.startsWith(".")
        || name.equals("node_modules")
        || (charts.contains(Objects.requireNonNullElse(path.getParent(), root))
            && OF_CHART.matcher(name).matches())) {
      return true;
    }
    return ignores.ignores(root, path, isFolder) && ignored.add(path);
  }

  boolean foundNothing() {
    return files.isEmpty() && charts.isEmpty() && ignored.isEmpty() && failures.isEmpty();
  }
}
