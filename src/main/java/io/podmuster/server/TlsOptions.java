package io.podmuster.server;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import jakarta.inject.Singleton;

/** Makes each handshake ask for the certificate of the moment, so a new one needs no restart. */
@Singleton
final class TlsOptions implements HttpServerOptionsCustomizer {
  private final Features features;

  TlsOptions(Features features) {
    this.features = features;
  }

  @Override
  public void customizeHttpsServer(HttpServerOptions options) {
    options.setKeyCertOptions(KeyCertOptions.wrap(features.identity().keyManager()));
  }
}
