package io.podmuster.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * HTTP to the API server. fabric8 supplies kubeconfig handling, TLS and credentials; its typed
 * models and its retries stay out, since callers work on trees and {@link Pacing} decides on
 * retries.
 */
final class Transport implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  static final String JSON = "application/json";

  /** The cheapest answer to make. A failure has no metadata form, so it comes as JSON. */
  private static final String METADATA_ONLY =
      "application/vnd.kubernetes.protobuf;as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + JSON;

  private final Config config;
  private final HttpClient client;
  private final String base;
  private final Pacing pacing;

  private Transport(Config config, Pacing pacing) {
    this.pacing = pacing;
    config.setRequestRetryBackoffLimit(0);
    config.setRequestTimeout(0);
    config.setUserAgent("podmuster");
    // fabric8 takes every PKCS #8 key for an RSA key.
    UserCredentials.of(config).keyAlgorithm().ifPresent(config::setClientKeyAlgo);
    this.config = config;
    this.client = HttpClientUtils.getHttpClientFactory().newBuilder(config).build();
    this.base = config.getMasterUrl().replaceFirst("/$", "");
  }

  static Transport connect(@Nullable Path kubeconfig, @Nullable String context, Pacing pacing) {
    try {
      if (kubeconfig != null && !Files.isReadable(kubeconfig)) {
        throw new IOException("cannot read " + kubeconfig);
      }
      Config config =
          kubeconfig == null
              ? Config.autoConfigure(context)
              : Config.fromKubeconfig(context, kubeconfig.toFile());
      // fabric8 falls back to the current context, which would aim a command at the wrong cluster.
      if (context != null
          && (config.getCurrentContext() == null
              || !context.equals(config.getCurrentContext().getName()))) {
        throw new IOException("it has no context \"" + context + "\"");
      }
      if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
        throw new IOException(
            "none with a current context was found; pass --kubeconfig or set KUBECONFIG");
      }
      return new Transport(config, pacing);
    } catch (IOException | RuntimeException e) {
      throw new ApiException("cannot use the kubeconfig: " + innermost(e), e);
    }
  }

  Config config() {
    return config;
  }

  Field send(String method, String path, String contentType, @Nullable JsonNode body) {
    return send(method, path, contentType, body, TIMEOUT);
  }

  Field send(
      String method, String path, String contentType, @Nullable JsonNode body, Duration timeout) {
    byte[] answer = call(method, path, JSON, contentType, body, timeout);
    try {
      return Field.of(Json.mapper().readTree(answer));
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
    HttpRequest.Builder request = request(path, accept);
    if (body != null) {
      request.method(method, contentType, body.toString());
    }
    return pacing.call(method, path, () -> callOnce(request, timeout));
  }

  private byte[] callOnce(HttpRequest.Builder request, Duration timeout) {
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
    HttpRequest.Builder request = request(path, JSON);
    headers.forEach(request::header);
    return pacing.open(() -> openOnce(request, idleLimit));
  }

  private InputStream openOnce(HttpRequest.Builder request, Duration idleLimit) {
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

  private HttpRequest.Builder request(String path, String accept) {
    return client.newHttpRequestBuilder().uri(base + path).header("Accept", accept);
  }

  private static ApiException refusal(HttpResponse<?> response, InputStream body) {
    String retryAfter = response.headers("Retry-After").stream().findFirst().orElse("");
    return new ApiException(response.code(), status(body), retryAfter);
  }

  private static Field status(InputStream body) {
    try {
      return Field.of(Json.mapper().readTree(body));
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
      throw new ApiException("cannot reach " + base + ": " + innermost(e), e);
    }
  }

  private static String innermost(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
        .lines()
        .findFirst()
        .orElse("");
  }

  @Override
  public void close() {
    client.close();
  }
}
