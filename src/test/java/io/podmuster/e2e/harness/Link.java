package io.podmuster.e2e.harness;

import io.podmuster.cluster.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** The network between one replica and the local API server, which can be slowed or cut. */
public final class Link implements AutoCloseable {
  private final int apiPort;
  private final ServerSocket listener;
  private volatile Duration delay = Duration.ZERO;
  private volatile CompletableFuture<Boolean> whole = CompletableFuture.completedFuture(true);

  Link(int apiPort) {
    this.apiPort = apiPort;
    try {
      listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Threads.start("link", this::accept);
  }

  String url() {
    return "https://127.0.0.1:" + listener.getLocalPort();
  }

  /** Holds back for so long whatever the replica sends, and so every call that it makes. */
  public void delay(Duration each) {
    delay = each;
  }

  /** As in a partition, no connection is closed, and what was sent arrives once it heals. */
  public void cut() {
    whole = new CompletableFuture<>();
  }

  public void heal() {
    whole.complete(true);
  }

  private void accept() {
    try {
      while (true) {
        Socket replica = listener.accept();
        Threads.start("link", () -> connect(replica));
      }
    } catch (IOException expected) {
      // The link is closed.
    }
  }

  private void connect(Socket replica) {
    try (replica;
        Socket api = new Socket(InetAddress.getLoopbackAddress(), apiPort)) {
      Threads.start("link", () -> copy(replica, api, true));
      copy(api, replica, false);
    } catch (IOException ignored) {
      // The API server is down, and the replica sees a closed connection.
    }
  }

  private void copy(Socket from, Socket to, boolean delayed) {
    byte[] buffer = new byte[65_536];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      int length = 0;
      while (length >= 0) {
        to.getOutputStream().write(buffer, 0, length);
        length = from.getInputStream().read(buffer);
        LockSupport.parkNanos(delayed ? delay.toNanos() : 0);
        whole.join();
      }
    } catch (IOException ignored) {
      // Either side may hang up, and closing both passes that on.
    }
  }

  @Override
  public void close() {
    heal();
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
