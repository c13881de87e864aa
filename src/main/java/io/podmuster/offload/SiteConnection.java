package io.podmuster.offload;

import io.podmuster.certs.CertificateProblem;
import io.podmuster.certs.ClientTls;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.offload.SiteException.Reach;
import io.podmuster.offload.pack.ChunkedDocument;
import io.podmuster.settings.OffloadSettings.Endpoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * HTTP to one endpoint, and to no other address: no proxy and no redirect. Every request is a POST,
 * which the JDK never sends twice.
 */
final class SiteConnection {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** The job ids of the largest group fit. An error text may go on, but is not read to its end. */
  private static final int MOST_REPLY_BYTES = 512 << 10;

  private static final Pattern TOKEN = Pattern.compile("[!-~]+");

  record Reply(int code, String text) {
    /** Absent if the body is no JSON. */
    Field json() {
      try {
        return Field.of(Json.mapper().readTree(text));
      } catch (IOException e) {
        return Field.ABSENT;
      }
    }

    /** Keeps the text out of logs. */
    @Override
    public String toString() {
      return "Reply " + code;
    }
  }

  private @Nullable ClientTls tls;
  private @Nullable HttpClient client;

  Reply post(
      Endpoint endpoint, String route, String session, ChunkedDocument body, Duration timeout) {
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    int code =
        exchange(
            endpoint,
            route,
            session,
            body,
            timeout,
            chunk -> {
              received.write(chunk, 0, Math.min(chunk.length, MOST_REPLY_BYTES - received.size()));
              return received.size() < MOST_REPLY_BYTES;
            });
    return new Reply(code, received.toString(StandardCharsets.UTF_8));
  }

  /**
   * Returns the status code.
   *
   * @param reader takes the answer bit by bit, for as long as it returns true
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The last stage completes the result.
  int exchange(
      Endpoint endpoint,
      String route,
      String session,
      ChunkedDocument body,
      Duration timeout,
      Predicate<byte[]> reader) {
    CompletableFuture<Integer> result = new CompletableFuture<>();
    CompletableFuture<HttpResponse<Void>> exchange =
        start(
            endpoint,
            route,
            session,
            body,
            code ->
                chunk -> {
                  if (!result.isDone() && !reader.test(chunk)) {
                    result.complete(code);
                  }
                });
    exchange.whenComplete(
        (answer, failure) -> {
          if (failure == null) {
            result.complete(answer.statusCode());
          } else {
            result.completeExceptionally(failure);
          }
        });
    try {
      return result.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw explain(e);
    } catch (TimeoutException e) {
      throw new SiteException(
          Reach.NO_ANSWER, "it did not answer within " + timeout.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SiteException(Reach.NO_ANSWER, "Podmuster stopped waiting for its answer");
    } finally {
      exchange.cancel(true);
    }
  }

  /**
   * Cancelling the result closes the connection.
   *
   * @param receiver is given the status code, and returns what takes the body
   */
  CompletableFuture<HttpResponse<Void>> start(
      Endpoint endpoint,
      String route,
      String session,
      ChunkedDocument body,
      IntFunction<Consumer<byte[]>> receiver) {
    // The body is whole before the first byte leaves: one that is cut short ends interLink's
    // process.
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(endpoint.url().replaceFirst("/+$", "") + route))
            .header("Content-Type", "application/json")
            .header("InterLink-Http-Session", session)
            .POST(
                BodyPublishers.fromPublisher(
                    BodyPublishers.ofInputStream(body::open), body.size()));
    if (!endpoint.tokenFile().isEmpty()) {
      request.header("Authorization", "Bearer " + token(endpoint.tokenFile()));
    }
    return client(endpoint)
        .sendAsync(
            request.build(),
            answer -> {
              Consumer<byte[]> chunks = receiver.apply(answer.statusCode());
              return BodySubscribers.ofByteArrayConsumer(chunk -> chunk.ifPresent(chunks));
            });
  }

  static SiteException explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SiteException known) {
        return known;
      }
      if (cause instanceof SSLHandshakeException) {
        return new SiteException(
            Reach.NOT_SENT, "the TLS handshake failed (check caFile, certFile and the host name)");
      }
      if (cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException) {
        return new SiteException(Reach.NOT_SENT, "no connection could be made");
      }
    }
    return new SiteException(Reach.NO_ANSWER, "the connection broke");
  }

  private synchronized HttpClient client(Endpoint endpoint) {
    try {
      ClientTls current =
          ClientTls.read(endpoint.caFile(), endpoint.certFile(), endpoint.keyFile());
      if (client == null || !current.equals(tls)) {
        client =
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(CONNECT_TIMEOUT)
                .sslContext(current.context())
                .build();
        tls = current;
      }
      return client;
    } catch (CertificateProblem e) {
      throw new SiteException(Reach.NOT_SENT, "its TLS files cannot be used: " + e.getMessage());
    }
  }

  private static String token(String file) {
    try {
      String token = Files.readString(Path.of(file), StandardCharsets.ISO_8859_1).strip();
      // The JDK would quote a header value that it refuses.
      if (!TOKEN.matcher(token).matches()) {
        throw new SiteException(Reach.NOT_SENT, "its tokenFile does not hold one token");
      }
      return token;
    } catch (IOException e) {
      throw new SiteException(Reach.NOT_SENT, "its tokenFile cannot be read");
    }
  }
}
