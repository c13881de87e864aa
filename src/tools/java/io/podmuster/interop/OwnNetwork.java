package io.podmuster.interop;

import io.podmuster.testing.Daemon;
import io.podmuster.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A network namespace for a program that listens on every address. It reaches one loopback port
 * outside, through a Unix socket.
 */
public final class OwnNetwork {
  private static final String LISTENING = "listening";

  private OwnNetwork() {}

  /** Opens the namespace, and returns the words that run a command in it. */
  static List<String> reaching(int port) {
    Path socket = Scratch.folder("network").resolve("socket");
    try {
      ServerSocketChannel outside =
          ServerSocketChannel.open(StandardProtocolFamily.UNIX)
              .bind(UnixDomainSocketAddress.of(socket));
      new Thread(() -> relay(outside, loopback(port))).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Daemon inside =
        new Daemon(
            "network",
            List.of(
                "unshare",
                "--map-root-user",
                "--net",
                "sh",
                "-c",
                "ip link set lo up && exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                OwnNetwork.class.getName(),
                Integer.toString(port),
                socket.toString()),
            Map.of());
    inside.await("a network namespace", () -> inside.log().contains(LISTENING));
    return List.of(
        "nsenter", "--target=" + inside.pid(), "--user", "--net", "--preserve-credentials");
  }

  /** The end of the relay that runs in the namespace. */
  public static void main(String[] arguments) throws IOException {
    ServerSocketChannel listener =
        ServerSocketChannel.open().bind(loopback(Integer.parseInt(arguments[0])));
    System.out.println(LISTENING);
    relay(listener, UnixDomainSocketAddress.of(arguments[1]));
  }

  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private static void relay(ServerSocketChannel listener, SocketAddress target) {
    try {
      while (true) {
        SocketChannel client = listener.accept();
        SocketChannel server = SocketChannel.open(target);
        new Thread(() -> copy(client, server)).start();
        new Thread(() -> copy(server, client)).start();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // Not with streams: in Java 17 a channel's input and output streams share one lock.
  private static void copy(SocketChannel from, SocketChannel to) {
    try (from;
        to) {
      ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
      while (from.read(buffer.clear()) >= 0) {
        to.write(buffer.flip());
      }
    } catch (IOException ignored) {
      // Either side may hang up, and closing both passes that on.
    }
  }
}
