package io.podmuster.cli;

import io.podmuster.kubeconfig.StandardStreams;

/** Tells whether a person is watching a standard stream. */
final class Terminal {
  private Terminal() {}

  static boolean showsColour() {
    return isTerminal(1) && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
  }

  static boolean showsProgress() {
    return isTerminal(2);
  }

  private static boolean isTerminal(int descriptor) {
    return !"dumb".equals(System.getenv("TERM")) && StandardStreams.isTerminal(descriptor);
  }
}
