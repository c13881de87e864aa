package io.podmuster.testing;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one server's probes and metrics. */
public record ManagementClient(int port) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Empty if the server cannot be reached. */
  public Optional<HttpResponse<String>> get(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .timeout(Duration.ofSeconds(30))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .thenApply(Optional::of)
        .exceptionally(unreachable -> Optional.empty())
        .join();
  }

  /** Empty unless the status is 200. */
  public Optional<String> text(String path) {
    return get(path).filter(response -> response.statusCode() == 200).map(HttpResponse::body);
  }

  /** The sum of a metric's series that have all these labels, each written as name="value". */
  public double metric(String name, String... labels) {
    return text("/metrics")
        .orElseThrow()
        .lines()
        .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
        .filter(line -> Stream.of(labels).allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
