package io.podmuster.server;

import io.podmuster.admission.ReviewWriter;
import io.podmuster.cluster.Threads;
import io.podmuster.settings.Settings;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.NullMarked;

/**
 * Sends pods to this replica's own webhook before it reports ready, so that the first burst meets
 * compiled code. They are neither counted nor logged.
 */
@NullMarked
@Singleton
final class WarmUp {
  private static final Logger LOG = Logger.getLogger(WarmUp.class);
  private static final String HEADER = "Podmuster-Warm-Up";

  /** The JVM compiles a method after some 250 calls. */
  private static final int REVIEWS = 500;

  private static final int TIMEOUT_SECONDS = 10;

  /** Known to this process alone, since it stands in for a client certificate. */
  private final String token = UUID.randomUUID().toString();

  private final Vertx vertx;
  private final ServeOptions options;
  private final Duration limit;
  private final ServerTls tls;
  private volatile boolean done;

  WarmUp(Vertx vertx, ServeOptions options, Settings settings, ServerTls tls) {
    this.vertx = vertx;
    this.options = options;
    this.limit = settings.server().warmUp();
    this.tls = tls;
    this.done = limit.isZero();
  }

  /** Call once the port is open. */
  void start() {
    if (!done) {
      Threads.start("warm-up", this::run);
    }
  }

  boolean isDone() {
    return done;
  }

  boolean sent(HttpServerRequest request) {
    return !done && token.equals(request.getHeader(HEADER));
  }

  private void run() {
    try {
      List<byte[]> reviews =
          Samples.round(0).stream()
              .filter(Samples::isPod)
              .map(pod -> ReviewWriter.requestToCreate(pod, "podmuster-warm-up"))
              .toList();
      while (!tls.identity().isValid()) {
        Thread.sleep(20);
      }
      LOG.infof("Warmed up with %s reviews", Integer.toString(sendInTurn(reviews)));
    } catch (UnknownHostException
        | ExecutionException
        | TimeoutException
        | InterruptedException e) {
      LOG.warnf("The warm-up ended early, so the first reviews will be slower: %s", e.toString());
    } finally {
      done = true;
    }
  }

  private int sendInTurn(List<byte[]> reviews)
      throws UnknownHostException, ExecutionException, TimeoutException, InterruptedException {
    MultiMap headers = MultiMap.caseInsensitiveMultiMap().add(HEADER, token);
    try (SampleClient client = new SampleClient(vertx, ownAddress(), tls.engineToCallItself())) {
      long start = System.nanoTime();
      int sent = 0;
      while (sent < REVIEWS && Duration.ofNanos(System.nanoTime() - start).compareTo(limit) < 0) {
        client
            .post("/mutate", reviews.get(sent++ % reviews.size()), headers)
            .toCompletionStage()
            .toCompletableFuture()
            .get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
      }
      return sent;
    }
  }

  private InetSocketAddress ownAddress() throws UnknownHostException {
    InetAddress bound = InetAddress.getByName(options.bind());
    return new InetSocketAddress(
        bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound, options.port());
  }
}
