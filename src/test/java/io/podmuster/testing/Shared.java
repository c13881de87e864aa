package io.podmuster.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/**
 * The conformance material that may lie beside the checkout. Tests that read it are skipped without
 * it.
 */
public final class Shared {
  private static final Path ROOT = Path.of("..", "shared");

  private Shared() {}

  public static Path path(String relative) {
    Path path = ROOT.resolve(relative);
    Assumptions.assumeTrue(Files.exists(path), "no conformance material at " + path);
    return path;
  }
}
