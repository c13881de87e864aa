package io.podmuster.cluster;

import io.fabric8.kubernetes.client.vertx.VertxHttpClient;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientBuilder;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.netty.util.NetUtil;
import java.security.SecureRandom;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/**
 * Builds a client for a kubeconfig's {@code tls-server-name}, which fabric8 has no option for. TLS
 * is told that the peer has this name, so it asks for it and checks the certificate against it.
 */
final class NamedServerBuilder extends VertxHttpClientBuilder<VertxHttpClientFactory> {
  private final String name;

  NamedServerBuilder(String name) {
    super(new VertxHttpClientFactory(), null);
    this.name = name;
  }

  @Override
  public VertxHttpClient<VertxHttpClientFactory> build() {
    SSLContext plain = sslContext;
    sslContext =
        new SSLContext(new Renaming(plain, name), plain.getProvider(), plain.getProtocol()) {};
    return super.build();
  }

  private static final class Renaming extends SSLContextSpi {
    private final SSLContext plain;
    private final String name;

    Renaming(SSLContext plain, String name) {
      this.plain = plain;
      this.name = name;
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String host, int port) {
      SSLEngine engine = plain.createSSLEngine(name, port);
      // Left alone, Java would not ask for a name without a dot, such as "kubernetes".
      if (!NetUtil.isValidIpV4Address(name) && !NetUtil.isValidIpV6Address(name)) {
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setServerNames(List.of(new SNIHostName(name)));
        engine.setSSLParameters(parameters);
      }
      return engine;
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
      return plain.createSSLEngine();
    }

    @Override
    protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
      throw new UnsupportedOperationException("the context is initialised already");
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
      return plain.getSocketFactory();
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
      return plain.getServerSocketFactory();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
      return plain.getServerSessionContext();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
      return plain.getClientSessionContext();
    }
  }
}
