package io.podmuster.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells whether a person is watching a standard stream. */
final class Terminal {
  private Terminal() {}

  static boolean showsColour() {
    return isTerminal(1) && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
  }

  static boolean showsProgress() {
    return isTerminal(2);
  }

  /**
   * The JDK speaks only for input and output together, so it is asked only where Linux cannot be.
   */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal(int descriptor) {
    if ("dumb".equals(System.getenv("TERM"))) {
      return false;
    }
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException notLinux) {
      return System.console() != null;
    }
  }
}
