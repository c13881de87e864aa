package io.podmuster.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Plays kube-proxy: hands each new connection to the next ready replica, and leaves open ones
 * alone.
 */
final class ServiceProxy {
  private final List<Integer> endpoints = new CopyOnWriteArrayList<>();
  private final AtomicInteger turn = new AtomicInteger();
  private final ServerSocket listener;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "service-proxy");
            thread.setDaemon(true);
            return thread;
          });

  ServiceProxy(String host) {
    try {
      listener = new ServerSocket(0, 1024, InetAddress.getByName(host));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  void add(int port) {
    endpoints.add(port);
  }

  void remove(int port) {
    endpoints.remove(Integer.valueOf(port));
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        threads.execute(() -> forward(client));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void forward(Socket client) {
    List<Integer> ready = List.copyOf(endpoints);
    try (client) {
      if (ready.isEmpty()) {
        return;
      }
      Socket server =
          new Socket(
              InetAddress.getLoopbackAddress(),
              ready.get(Math.floorMod(turn.getAndIncrement(), ready.size())));
      threads.execute(() -> copy(client, server));
      copy(server, client);
    } catch (IOException ignored) {
      // The caller sees a closed connection, as it would behind a Service.
    }
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException ignored) {
      // Either side may hang up, and closing both passes that on.
    }
  }
}
