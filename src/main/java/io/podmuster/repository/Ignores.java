package io.podmuster.repository;

import io.podmuster.kube.Lists;
import io.podmuster.manifest.SourceText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jgit.ignore.FastIgnoreRule;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --exclude} and the {@code .podmusterignore} files leave out. Both have gitignore's
 * syntax.
 */
final class Ignores {
  private static final String FILE = ".podmusterignore";
  private static final Path HERE = Path.of("").toAbsolutePath();

  private final List<String> excluded;
  private final Map<Path, Optional<IgnoreNode>> files = new HashMap<>();
  private @Nullable IgnoreNode options;

  Ignores(List<String> excluded) {
    this.excluded = excluded;
  }

  /** For a path on the command line, which only the option leaves out. */
  boolean excludes(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    Path base = absolute.startsWith(HERE) ? HERE : Objects.requireNonNull(absolute.getRoot());
    for (Path each = absolute; each != null && !each.equals(base); each = each.getParent()) {
      if (isExcluded(base, each, Files.isDirectory(each))) {
        return true;
      }
    }
    return false;
  }

  /** For what was found below a folder. The nearest file that says anything decides. */
  boolean ignores(Path root, Path path, boolean isFolder) throws IOException {
    Path absolute = path.toAbsolutePath().normalize();
    Path walked = root.toAbsolutePath().normalize();
    Path top = walked.startsWith(HERE) ? HERE : walked;
    if (isExcluded(walked, absolute, isFolder) || isExcluded(top, absolute, isFolder)) {
      return true;
    }
    for (Path folder = absolute.getParent();
        folder != null && folder.startsWith(top);
        folder = folder.getParent()) {
      IgnoreNode rules = in(folder).orElse(null);
      Boolean verdict =
          rules == null
              ? null
              : rules.checkIgnored(folder.relativize(absolute).toString(), isFolder);
      if (verdict != null) {
        return verdict;
      }
    }
    return false;
  }

  private boolean isExcluded(Path base, Path path, boolean isFolder) {
    if (excluded.isEmpty()) {
      return false;
    }
    if (options == null) {
      options =
          new IgnoreNode(
              Lists.map(
                  excluded, pattern -> new FastIgnoreRule(pattern.replaceFirst("^\\./", "/"))));
    }
    return Boolean.TRUE.equals(options.checkIgnored(base.relativize(path).toString(), isFolder));
  }

  private Optional<IgnoreNode> in(Path folder) throws IOException {
    Optional<IgnoreNode> known = files.get(folder);
    if (known == null) {
      known = Optional.empty();
      if (Files.isRegularFile(folder.resolve(FILE))) {
        IgnoreNode rules = new IgnoreNode();
        rules.parse(
            new ByteArrayInputStream(
                SourceText.decode(FILE, Files.readAllBytes(folder.resolve(FILE)))
                    .text()
                    .getBytes(StandardCharsets.UTF_8)));
        known = Optional.of(rules);
      }
      files.put(folder, known);
    }
    return known;
  }
}
