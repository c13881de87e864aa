package io.podmuster.server;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.JdkSSLEngineOptions;
import jakarta.inject.Singleton;

/** Hands {@link Tls} to Quarkus. */
@Singleton
final class TlsOptions implements HttpServerOptionsCustomizer {
  private final Wiring wiring;

  TlsOptions(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void customizeHttpsServer(HttpServerOptions options) {
    wiring.tls().configure(options);
    // Without the pool each answer takes a new 16 kB buffer, a quarter of a review's garbage.
    options.setSslEngineOptions(new JdkSSLEngineOptions().setPooledHeapBuffers(true));
  }
}
