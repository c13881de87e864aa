package io.podmuster.cli;

import picocli.CommandLine.Option;

/** The {@code -A} option, which outranks {@code -n} as it does in kubectl. */
final class AllNamespacesOption {
  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Every namespace.")
  private boolean all;

  boolean isSet() {
    return all;
  }
}
