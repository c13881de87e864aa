package io.podmuster.cli;

import io.podmuster.manifest.InputLimits;
import io.podmuster.manifest.Manifests;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads the files, folders and standard input that a command line names, each of them once. */
final class InputFiles {
  private static final String STANDARD_INPUT = "<stdin>";
  private static final Pattern MANIFEST = Pattern.compile("(?is).*\\.(ya?ml|json)");

  private final Manifests manifests;
  private final Set<Path> seen = new HashSet<>();

  InputFiles(Manifests manifests) {
    this.manifests = manifests;
  }

  void read(String argument) {
    try {
      if (argument.equals("-")) {
        add(STANDARD_INPUT, System.in);
      } else if (argument.isEmpty()) {
        throw new CommandException("a path is empty");
      } else if (Files.isDirectory(Path.of(argument))) {
        readFolder(Path.of(argument));
      } else {
        readFile(Path.of(argument));
      }
    } catch (IOException | InvalidPathException e) {
      fail(argument, e);
    }
  }

  private void readFolder(Path folder) throws IOException {
    SortedSet<Path> files = new TreeSet<>();
    Files.walkFileTree(
        folder,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
            return !inner.equals(folder) && isHidden(inner)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            // Reading a pipe or a device might never end.
            if (!attributes.isOther()
                && !isHidden(file)
                && MANIFEST.matcher(file.toString()).matches()) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException problem) {
            if (!(problem instanceof FileSystemLoopException) && !isHidden(file)) {
              fail(file.toString(), problem);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    if (files.isEmpty()) {
      manifests.addUnreadable(folder.toString(), "The folder holds no .yaml, .yml or .json file.");
    }
    files.forEach(this::readFile);
  }

  private static boolean isHidden(Path path) {
    String name = String.valueOf(path.getFileName());
    return name.startsWith(".") || name.equals("node_modules");
  }

  private void readFile(Path file) {
    // Code scanning services match "a.yaml" with a file of the repository, but not "./a.yaml".
    String name = file.toString().startsWith("./") ? file.toString().substring(2) : file.toString();
    try (InputStream content = Files.newInputStream(file)) {
      if (!Files.isRegularFile(file) || seen.add(file.toRealPath())) {
        add(name, content);
      }
    } catch (IOException e) {
      fail(name, e);
    }
  }

  private void add(String name, InputStream content) throws IOException {
    manifests.add(name, content.readNBytes(InputLimits.FILE_BYTES + 1));
  }

  private void fail(String name, Exception problem) {
    String reason = problem.getMessage() + ".";
    if (problem instanceof NoSuchFileException) {
      reason = "There is no such file or folder.";
    } else if (problem instanceof AccessDeniedException) {
      reason = "Permission is denied.";
    }
    manifests.addUnreadable(name, reason);
  }
}
