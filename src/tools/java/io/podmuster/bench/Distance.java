package io.podmuster.bench;

import io.podmuster.cluster.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A relay to the API server on which each request arrives 20 ms late, however many are under way.
 */
final class Distance implements AutoCloseable {
  private static final Duration DELAY = Duration.ofMillis(20);

  private final ServerSocket listener;
  private final ScheduledExecutorService late = Executors.newSingleThreadScheduledExecutor();

  Distance(int apiPort) {
    try {
      listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Threads.start("distance", () -> accept(apiPort));
  }

  String url() {
    return "https://127.0.0.1:" + listener.getLocalPort();
  }

  private void accept(int apiPort) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket api = new Socket(InetAddress.getLoopbackAddress(), apiPort);
        client.setTcpNoDelay(true);
        api.setTcpNoDelay(true);
        Threads.start("distance", () -> copy(client, api, true));
        Threads.start("distance", () -> copy(api, client, false));
      }
    } catch (IOException expected) {
      // The relay is closed.
    }
  }

  private void copy(Socket from, Socket to, boolean delayed) {
    byte[] buffer = new byte[65_536];
    try (from;
        to) {
      for (int length = from.getInputStream().read(buffer);
          length >= 0;
          length = from.getInputStream().read(buffer)) {
        byte[] chunk = Arrays.copyOf(buffer, length);
        if (delayed) {
          late.schedule(() -> write(to, chunk), DELAY.toNanos(), TimeUnit.NANOSECONDS);
        } else {
          write(to, chunk);
        }
      }
    } catch (IOException | RejectedExecutionException ignored) {
      // Either side may hang up, and closing both passes that on.
    }
  }

  private static Socket write(Socket to, byte[] chunk) throws IOException {
    to.getOutputStream().write(chunk);
    return to;
  }

  @Override
  public void close() {
    late.shutdownNow();
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
