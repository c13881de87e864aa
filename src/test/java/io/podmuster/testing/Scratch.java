package io.podmuster.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Files, ports and processes that last as long as this JVM. */
public final class Scratch {
  private static final Path ROOT = root();
  private static final AtomicInteger FOLDERS = new AtomicInteger();
  private static final Set<Integer> PORTS = new HashSet<>();

  private Scratch() {}

  public static Path folder(String name) {
    return folder(ROOT.resolve(name + "-" + FOLDERS.incrementAndGet()));
  }

  public static Path folder(Path path) {
    try {
      return Files.createDirectories(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Replaces the file in one step, as the kubelet does with a mounted one. */
  public static Path write(Path file, String text) {
    try {
      Path next = Files.writeString(Files.createTempFile(file.getParent(), "next", ""), text);
      return Files.move(next, file, java.nio.file.StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A free loopback port below the ephemeral range, where no outgoing connection takes it
   * meanwhile.
   */
  public static synchronized int freePort() {
    IOException last = null;
    for (int attempt = 0; attempt < 100; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(12_000, 32_000);
      try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        if (PORTS.add(probe.getLocalPort())) {
          return port;
        }
      } catch (IOException e) {
        last = e;
      }
    }
    throw new IllegalStateException("Found no free port", last);
  }

  private static Path root() {
    try {
      Path root = Files.createTempDirectory("podmuster-e2e-");
      // Linked now: Quarkus closes a test's class loader before the hook runs.
      Runnable killAll = Daemon::killAll;
      Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(killAll, root)));
      return root;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void cleanUp(Runnable killAll, Path root) {
    killAll.run();
    try (Stream<Path> files = Files.walk(root)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      System.err.println("Cannot remove " + root + ": " + e);
    }
  }

  public static boolean isListening(int port) {
    try (SocketChannel channel =
        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))) {
      return channel.isConnected();
    } catch (IOException refused) {
      return false;
    }
  }
}
