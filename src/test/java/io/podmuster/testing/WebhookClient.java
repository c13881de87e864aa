package io.podmuster.testing;

import io.podmuster.cluster.Threads;
import io.podmuster.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Calls one replica's HTTPS port directly, to send what an API server never would. */
public final class WebhookClient {
  private static final int CHUNK = 1 << 14;

  private final int port;
  private final SSLContext tls;
  private final HttpClient http;

  public WebhookClient(int port, SSLContext tls, HttpClient.Version version) {
    this.port = port;
    this.tls = tls;
    this.http = HttpClient.newBuilder().version(version).sslContext(tls).build();
  }

  public WebhookClient(int port, SSLContext tls) {
    this(port, tls, HttpClient.Version.HTTP_1_1);
  }

  public Answer post(String path, Object body) {
    HttpResponse<String> response =
        send(path, HttpRequest.BodyPublishers.ofString(body.toString())).join();
    return new Answer(response.statusCode(), Json.parse(response.body()), List.of());
  }

  public CompletableFuture<HttpResponse<String>> send(String path, HttpRequest.BodyPublisher body) {
    return http.sendAsync(
        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path + "?timeout=3s"))
            .timeout(Duration.ofMinutes(2))
            .header("Content-Type", "application/json")
            .POST(body)
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  public SSLSocket connect() {
    try {
      SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket("127.0.0.1", port);
      socket.setSoTimeout(120_000);
      socket.startHandshake();
      return socket;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Declares a body and sends only its beginning. */
  public SSLSocket begin(String path, int length, String beginning) throws IOException {
    SSLSocket socket = connect();
    write(
        socket,
        "POST "
            + path
            + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
            + length
            + "\r\n\r\n"
            + beginning);
    return socket;
  }

  public static void write(SSLSocket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
    socket.getOutputStream().flush();
  }

  /** Everything up to the server's closing of the connection. */
  public static String rest(SSLSocket socket) throws IOException {
    try (socket) {
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /**
   * Returns the answer's status line and headers. Like the API server, it stops sending once it has
   * them.
   */
  public static String upload(SSLSocket socket, byte[] body) {
    try (socket) {
      AtomicBoolean answered = new AtomicBoolean();
      Threads.start(
          "upload",
          () -> {
            try {
              for (int at = 0; at < body.length && !answered.get(); at += CHUNK) {
                socket.getOutputStream().write(body, at, Math.min(CHUNK, body.length - at));
              }
            } catch (IOException closed) {
              // The answer, or its absence, tells the rest.
            }
          });
      String head =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .collect(Collectors.joining("\n"));
      answered.set(true);
      return head;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
