package io.podmuster.bench;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * A closed loop of HTTP/1.1 requests over TLS, on loopback. It writes prepared bytes to blocking
 * sockets, since a full client would cost more than the server that it measures.
 */
final class Load {
  private static final int TIMEOUT_MILLIS = 60_000;
  private static final SSLContext TLS = anyCertificate();

  private final URI server;
  private final int connections;

  Load(URI server, int connections) {
    this.server = server;
    this.connections = connections;
  }

  static byte[] request(String method, String path, String headers, String body) {
    return "%s %s HTTP/1.1\r\nHost: localhost\r\n%s\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(method, path, headers, body.getBytes(StandardCharsets.UTF_8).length, body)
        .getBytes(StandardCharsets.UTF_8);
  }

  /**
   * Throws unless each answer is a success whose body is {@code expected}. A connection's first
   * time includes its handshake.
   */
  Timings send(int count, IntFunction<byte[]> requests, Predicate<String> expected) {
    long[] nanos = new long[count];
    AtomicInteger next = new AtomicInteger();
    Runnable caller =
        () -> {
          long start = System.nanoTime();
          try (Socket socket = connect()) {
            InputStream in = new BufferedInputStream(socket.getInputStream());
            for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
              socket.getOutputStream().write(requests.apply(i));
              receive(in, expected);
              long end = System.nanoTime();
              nanos[i] = end - start;
              start = end;
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          } finally {
            next.set(count);
          }
        };
    long start = System.nanoTime();
    CompletableFuture.allOf(
            Stream.generate(
                    () ->
                        CompletableFuture.runAsync(
                            caller, task -> new Thread(task, "load").start()))
                .limit(connections)
                .toArray(CompletableFuture[]::new))
        .join();
    return new Timings(nanos, System.nanoTime() - start);
  }

  private Socket connect() throws IOException {
    InetAddress address = InetAddress.getByName(server.getHost());
    if (!address.isLoopbackAddress()) {
      throw new IOException(server + " is not on loopback");
    }
    Socket socket = TLS.getSocketFactory().createSocket(address, server.getPort());
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(TIMEOUT_MILLIS);
    return socket;
  }

  private void receive(InputStream in, Predicate<String> expected) throws IOException {
    String status = line(in);
    int length = -1;
    for (String header = line(in); !header.isEmpty(); header = line(in)) {
      if (header.regionMatches(true, 0, "content-length:", 0, 15)) {
        length = Integer.parseInt(header.substring(15).strip());
      }
    }
    String body = length < 0 ? chunks(in) : text(in, length);
    if (!status.startsWith("HTTP/1.1 2") || !expected.test(body)) {
      throw new IOException("unexpected answer from " + server + ": " + status + " " + body);
    }
  }

  private static String chunks(InputStream in) throws IOException {
    StringBuilder body = new StringBuilder();
    int length;
    do {
      length = Integer.parseInt(line(in), 16);
      body.append(text(in, length));
      line(in);
    } while (length > 0);
    return body.toString();
  }

  private static String text(InputStream in, int length) throws IOException {
    return new String(in.readNBytes(length), StandardCharsets.ISO_8859_1);
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the server closed the connection");
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }

  /** A peer brings a certificate of its own, and only made-up objects travel. */
  private static SSLContext anyCertificate() {
    X509TrustManager trust =
        new X509TrustManager() {
          @Override
          public void checkClientTrusted(X509Certificate[] chain, String type) {}

          @Override
          public void checkServerTrusted(X509Certificate[] chain, String type) {}

          @Override
          public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
          }
        };
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[] {trust}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
