package io.podmuster.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The control plane's etcd, through its JSON gateway. */
final class Etcd {
  /** One write. The value of a deletion is empty. */
  static final class Write {
    final long revision;
    final String key;
    final byte[] value;

    Write(JsonNode entry) {
      revision = entry.path("mod_revision").asLong();
      key = new String(decode(entry.path("key")), StandardCharsets.UTF_8);
      value = decode(entry.path("value"));
    }

    private static byte[] decode(JsonNode base64) {
      return Base64.getDecoder().decode(base64.asText());
    }
  }

  /** A zero byte, which as both ends of a range means every key. */
  private static final String ALL = "AA==";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String url;

  Etcd(String url) {
    this.url = url;
  }

  long revision() {
    return call("kv/range", Json.object().put("key", ALL)).at("/header/revision").asLong();
  }

  void compact(long revision) {
    call("kv/compaction", Json.object().put("revision", revision).put("physical", true));
  }

  /** Every write after the revision, in order. The stream throws rather than skip one. */
  Stream<Write> writesAfter(long revision) {
    ObjectNode request = Json.object();
    request
        .putObject("create_request")
        .put("key", ALL)
        .put("range_end", ALL)
        .put("start_revision", revision + 1);
    return post("watch", request)
        .map(Json::parse)
        .flatMap(Etcd::events)
        .map(event -> new Write(event.path("kv")));
  }

  private static Stream<JsonNode> events(JsonNode message) {
    if (!message.has("result") || message.at("/result/canceled").asBoolean()) {
      throw new IllegalStateException("etcd ended the watch: " + message);
    }
    return message.at("/result/events").valueStream();
  }

  private JsonNode call(String path, JsonNode body) {
    return Json.parse(post(path, body).collect(Collectors.joining()));
  }

  private Stream<String> post(String path, JsonNode body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/v3/" + path))
            .timeout(Duration.ofSeconds(60))
            .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
            .build();
    HttpResponse<Stream<String>> response =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofLines()).join();
    if (response.statusCode() != 200) {
      throw new IllegalStateException("etcd refused " + path + ": " + response.body().toList());
    }
    return response.body();
  }
}
