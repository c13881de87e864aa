package io.podmuster.server;

import io.podmuster.settings.Settings;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Hangs up unused connections halfway through the shutdown delay. The API server keeps spare ones
 * for bursts, and a review that it sent on one while the process was ending would fail.
 */
@Singleton
final class IdleConnections {
  private final Map<HttpConnection, Long> idleSince = new WeakHashMap<>();
  private final Duration shutdownDelay;

  IdleConnections(Settings settings) {
    this.shutdownDelay = settings.server().shutdownDelay();
  }

  synchronized void busy(HttpServerRequest request) {
    idleSince.remove(request.connection());
  }

  /** The API server speaks HTTP/1.1 to a Service, so an answer leaves its connection idle. */
  synchronized void answered(HttpServerRequest request) {
    if (request.version() == HttpVersion.HTTP_1_1) {
      idleSince.put(request.connection(), System.nanoTime());
    }
  }

  void leave(@Observes ShutdownDelayInitiatedEvent event) {
    long delay = shutdownDelay.toNanos();
    CompletableFuture.delayedExecutor(delay / 2, TimeUnit.NANOSECONDS)
        .execute(() -> closeIdleFor(delay / 4));
  }

  private void closeIdleFor(long nanos) {
    idleFor(nanos).forEach(HttpConnection::close);
  }

  private synchronized List<HttpConnection> idleFor(long nanos) {
    List<HttpConnection> idle = new ArrayList<>();
    long now = System.nanoTime();
    idleSince.forEach(
        (connection, since) -> {
          if (now - since >= nanos) {
            idle.add(connection);
          }
        });
    return idle;
  }
}
