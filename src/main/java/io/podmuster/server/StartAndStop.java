package io.podmuster.server;

import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.HttpsServerStart;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;

/** Starts and stops the background work with the process. */
@Singleton
final class StartAndStop {
  private static final Logger LOG = Logger.getLogger(StartAndStop.class);

  private final ServeOptions options;
  private final Wiring wiring;
  private final BackgroundTasks background;

  StartAndStop(ServeOptions options, Wiring wiring, BackgroundTasks background) {
    this.options = options;
    this.wiring = wiring;
    this.background = background;
  }

  /** Asks for {@link ReviewHandler} so that its metrics exist before the first request. */
  void start(@Observes StartupEvent event, ReviewHandler unused) {
    wiring.start();
    LOG.infof(
        "Serving on %s: webhooks on port %s, probes and metrics on port %s",
        options.bind(),
        Integer.toString(options.port()),
        Integer.toString(options.managementPort()));
  }

  /**
   * From here on Quarkus closes each connection after its answer, which moves the API server to
   * another replica.
   */
  void leave(@Observes ShutdownDelayInitiatedEvent event) {
    LOG.info("Stopping: no longer ready, but still serving until the shutdown delay has passed");
  }

  void listening(@ObservesAsync HttpsServerStart event, WarmUp warmUp) {
    warmUp.start();
  }

  void stop(@Observes ShutdownEvent event) {
    background.stop();
  }
}
