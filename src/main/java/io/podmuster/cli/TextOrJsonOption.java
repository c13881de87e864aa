package io.podmuster.cli;

import picocli.CommandLine.Option;

/** The {@code -o} option of the commands that explain. */
final class TextOrJsonOption {
  enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (default) or json.")
  private Format format = Format.TEXT;

  boolean isJson() {
    return format == Format.JSON;
  }
}
