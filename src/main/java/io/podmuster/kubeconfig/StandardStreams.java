package io.podmuster.kubeconfig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells whether standard input (0), output (1) or error (2) is a terminal. */
public final class StandardStreams {
  private StandardStreams() {}

  /**
   * The JDK speaks only for input and output together, so it is asked only where Linux cannot be.
   */
  @SuppressWarnings("SystemConsoleNull")
  public static boolean isTerminal(int descriptor) {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException notLinux) {
      return System.console() != null;
    }
  }
}
