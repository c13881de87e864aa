package io.podmuster.testing;

import io.podmuster.json.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A manifest from a bug report, whose header says what its last object must get, and where. */
public record Case(Path file, String yaml) {
  public static List<Case> all() throws IOException {
    return in("cases");
  }

  /** The cases that are whole clusters, and their mended twins. */
  public static List<Case> ofClusters() throws IOException {
    return in("cases-cluster");
  }

  private static List<Case> in(String folder) throws IOException {
    List<Case> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(Shared.path(folder))) {
      for (Path file : files.sorted().toList()) {
        cases.add(new Case(file, Files.readString(file)));
      }
    }
    return cases;
  }

  public Field last() {
    return Fixtures.object(yaml);
  }

  /** The value of a header line; empty if there is none. */
  public String header(String key) {
    String start = "# " + key + ": ";
    return yaml.lines()
        .filter(line -> line.startsWith(start))
        .findFirst()
        .orElse(start)
        .substring(start.length());
  }

  @Override
  public String toString() {
    return file.getFileName().toString();
  }
}
