package io.podmuster.bench;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.podmuster.e2e.harness.Access;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Identity;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stands before the real API server, on loopback, and puts generated pages at the start of some
 * lists. It answers a read of a generated Job too. Everything else, watches too, is passed through.
 */
final class Feed implements AutoCloseable {
  /** How the namespaces of generated objects begin. */
  static final String NAMESPACE = "generated-";

  private static final int PAGE = 500;
  private static final Pattern NEXT = Pattern.compile("continue=(feed(\\d+))?$");

  private static final Pattern JOB = Pattern.compile(NAMESPACE + "\\d+/jobs/\\D+(\\d+)$");

  record Objects(int count, IntFunction<String> json) {}

  private final Access real;
  private final Map<Kind, Objects> generated;
  private final HttpClient http;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger callsForGenerated = new AtomicInteger();

  Feed(Access real, Map<Kind, Objects> generated) throws IOException {
    this.real = real;
    this.generated = generated;
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(Identity.trusting(real.caPem()))
            .build();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  Path kubeconfig() {
    return new Access("http://127.0.0.1:" + server.getAddress().getPort(), real.caPem(), "unused")
        .writeKubeconfig();
  }

  /** The real API server lacks those objects, so many such calls would spoil a figure. */
  int callsForGenerated() {
    return callsForGenerated.get();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String uri = exchange.getRequestURI().toString();
      Matcher next = NEXT.matcher(uri);
      Objects objects = generatedFor(uri);
      if (objects != null && next.find()) {
        int from = next.group(2) == null ? 0 : Integer.parseInt(next.group(2));
        if (from < objects.count()) {
          sendPage(exchange, objects, from);
          return;
        }
        uri = next.replaceFirst("continue=");
      }
      Matcher job = JOB.matcher(uri);
      if (job.find() && exchange.getRequestMethod().equals("GET")) {
        send(exchange, generated.get(Kinds.JOB).json().apply(Integer.parseInt(job.group(1))));
        return;
      }
      if (uri.contains("/namespaces/" + NAMESPACE)) {
        callsForGenerated.incrementAndGet();
      }
      forward(exchange, uri);
    }
  }

  private @Nullable Objects generatedFor(String uri) {
    for (Map.Entry<Kind, Objects> entry : generated.entrySet()) {
      Kind kind = entry.getKey();
      String selector =
          kind.equals(Kinds.POD) ? URLEncoder.encode(Keys.GROUP, StandardCharsets.UTF_8) : "";
      if (uri.contains(
          "/" + kind.apiVersion() + "/" + kind.plural() + "?labelSelector=" + selector + "&")) {
        return entry.getValue();
      }
    }
    return null;
  }

  private static void sendPage(HttpExchange exchange, Objects objects, int from)
      throws IOException {
    int to = Math.min(from + PAGE, objects.count());
    send(
        exchange,
        IntStream.range(from, to)
            .mapToObj(objects.json())
            .collect(
                Collectors.joining(
                    ",", "{\"metadata\":{\"continue\":\"feed" + to + "\"},\"items\":[", "]}")));
  }

  private static void send(HttpExchange exchange, String json) throws IOException {
    byte[] body = json.getBytes(StandardCharsets.UTF_8);
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  private void forward(HttpExchange exchange, String uri) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(real.url() + uri))
            .header("Authorization", "Bearer " + real.token())
            .method(
                exchange.getRequestMethod(),
                HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
    for (String header : List.of("Content-Type", "Accept")) {
      Optional.ofNullable(exchange.getRequestHeaders().getFirst(header))
          .ifPresent(value -> request.header(header, value));
    }
    HttpResponse<InputStream> response =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()).join();
    try (InputStream body = response.body()) {
      exchange.sendResponseHeaders(response.statusCode(), 0);
      OutputStream out = exchange.getResponseBody();
      byte[] chunk = new byte[16_384];
      for (int length = 0; length >= 0; length = body.read(chunk)) {
        out.write(chunk, 0, length);
        out.flush();
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
