package io.podmuster.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.TreeReader;
import io.podmuster.kubeconfig.Kubeconfig;
import io.podmuster.kubeconfig.KubeconfigException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * HTTP to the API server. fabric8 supplies the client; its typed models and its retries stay out,
 * since callers work on trees and {@link Pacing} decides on retries.
 */
final class Transport implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  static final String JSON = "application/json";

  /** The cheapest answer to make. A failure has no metadata form, so it comes as JSON. */
  private static final String METADATA_ONLY =
      "application/vnd.kubernetes.protobuf;as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + JSON;

  private final Kubeconfig kubeconfig;
  private final Connection connection;
  private final String base;
  private final Pacing pacing;

  private Transport(Kubeconfig kubeconfig, Pacing pacing) {
    this.kubeconfig = kubeconfig;
    this.connection = new Connection(kubeconfig);
    this.base = kubeconfig.server().url();
    this.pacing = pacing;
  }

  static Transport connect(@Nullable Path file, @Nullable String context, Pacing pacing) {
    try {
      return new Transport(Kubeconfig.load(file, context), pacing);
    } catch (KubeconfigException e) {
      throw Connection.unusable(e);
    }
  }

  Kubeconfig kubeconfig() {
    return kubeconfig;
  }

  Field send(String method, String path, String contentType, @Nullable JsonNode body) {
    return send(method, path, contentType, body, TIMEOUT);
  }

  Field send(
      String method, String path, String contentType, @Nullable JsonNode body, Duration timeout) {
    byte[] answer = call(method, path, JSON, contentType, body, timeout);
    try (TreeReader reader = TreeReader.of(new ByteArrayInputStream(answer))) {
      if (!reader.nextObject()) {
        return Field.ABSENT;
      }
      ReceivedObject item = ReceivedObject.read(reader, ReceivedObject.OBJECT);
      // A write has happened all the same, and its answer still names the object.
      if (item.tooLarge() && method.equals("GET")) {
        throw ApiException.tooLarge(item);
      }
      return item.object();
    } catch (IOException e) {
      throw new ApiException("the answer from " + base + " is not JSON", e);
    }
  }

  void sendIgnoringAnswer(String method, String path, String contentType, JsonNode body) {
    call(method, path, METADATA_ONLY, contentType, body, TIMEOUT);
  }

  private byte[] call(
      String method,
      String path,
      String accept,
      String contentType,
      @Nullable JsonNode body,
      Duration timeout) {
    BiFunction<HttpClient, HttpRequest.Builder, byte[]> attempt =
        (client, request) -> {
          if (body != null) {
            request.method(method, contentType, body.toString());
          }
          return callOnce(client, request.header("Accept", accept), timeout);
        };
    return pacing.call(method, path, () -> connection.exchange(path, attempt));
  }

  private byte[] callOnce(HttpClient client, HttpRequest.Builder request, Duration timeout) {
    HttpResponse<byte[]> response = await(client.sendAsync(request.build(), byte[].class), timeout);
    byte[] answer = response.body() == null ? new byte[0] : response.body();
    if (!response.isSuccessful()) {
      throw refusal(response, new ByteArrayInputStream(answer));
    }
    return answer;
  }

  /**
   * Opens a GET whose body arrives bit by bit. A read fails once nothing has come for {@code
   * idleLimit}.
   */
  InputStream stream(String path, Map<String, String> headers, Duration idleLimit) {
    BiFunction<HttpClient, HttpRequest.Builder, InputStream> attempt =
        (client, request) -> {
          headers.forEach(request::header);
          return openOnce(client, request.header("Accept", JSON), idleLimit);
        };
    return pacing.open(() -> connection.exchange(path, attempt));
  }

  private InputStream openOnce(HttpClient client, HttpRequest.Builder request, Duration idleLimit) {
    ResponseStream stream = new ResponseStream(idleLimit);
    var response = await(client.consumeBytes(request.build(), stream), TIMEOUT);
    stream.attach(response.body());
    if (!response.isSuccessful()) {
      try (stream) {
        throw refusal(response, stream);
      }
    }
    return stream;
  }

  private static ApiException refusal(HttpResponse<?> response, InputStream body) {
    String retryAfter = response.headers("Retry-After").stream().findFirst().orElse("");
    return new ApiException(response.code(), status(body), retryAfter);
  }

  private static Field status(InputStream body) {
    try {
      return Field.of(Json.mapper().readTree(body.readAllBytes()));
    } catch (IOException e) {
      return Field.ABSENT;
    }
  }

  private <T> T await(Future<T> response, Duration timeout) {
    try {
      return response.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      response.cancel(true);
      Thread.currentThread().interrupt();
      throw new ApiException("interrupted while waiting for " + base, e);
    } catch (TimeoutException e) {
      response.cancel(true);
      throw new ApiException("no answer from " + base + " within " + timeout.toMillis() + " ms", e);
    } catch (ExecutionException | KubernetesClientException e) {
      throw new ApiException("cannot reach " + base + ": " + reasonOf(e), e);
    }
  }

  private static String reasonOf(Throwable failure) {
    Throwable cause = ApiException.innermost(failure);
    return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
        .lines()
        .findFirst()
        .orElse("");
  }

  @Override
  public void close() {
    connection.close();
  }
}
