package io.podmuster.cluster;

import io.fabric8.kubernetes.client.http.TlsVersion;
import io.fabric8.kubernetes.client.vertx.VertxHttpClient;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientBuilder;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.NetUtil;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.NullMarked;

/**
 * Builds fabric8's client with two things that it has no option for: Netty's native TLS, since the
 * JDK's ciphers are fast only under the optimising compiler, and a kubeconfig's {@code
 * tls-server-name}.
 */
@NullMarked
final class TlsClientBuilder extends VertxHttpClientBuilder<VertxHttpClientFactory> {
  private final String serverName;
  private final SslProvider provider;

  /**
   * @param serverName what to ask for and check the certificate against; empty for the URL's host
   */
  TlsClientBuilder(String serverName, SslProvider provider) {
    super(new VertxHttpClientFactory(), null);
    this.serverName = serverName;
    this.provider = provider;
    tlsVersions(TlsVersion.TLS_1_3, TlsVersion.TLS_1_2);
  }

  @Override
  public VertxHttpClient<VertxHttpClientFactory> build() {
    SslContextBuilder tls =
        SslContextBuilder.forClient().sslProvider(provider).trustManager(trustManagers[0]);
    if (keyManagers.length > 0) {
      tls.keyManager(keyManagers[0]);
    }
    try {
      Engines engines = new Engines(tls.build(), serverName);
      // Without a provider, Netty asks the engines for their ciphers instead of naming the JDK's.
      sslContext = new SSLContext(engines, null, "TLS") {};
    } catch (SSLException e) {
      throw new UncheckedIOException(e);
    }
    return super.build();
  }

  /** The form in which fabric8 takes TLS. It only ever asks for engines. */
  private static final class Engines extends SSLContextSpi {
    private final SslContext tls;
    private final String name;

    Engines(SslContext tls, String name) {
      this.tls = tls;
      this.name = name;
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String host, int port) {
      SSLEngine engine =
          tls.newEngine(ByteBufAllocator.DEFAULT, name.isEmpty() ? host : name, port);
      // Left alone, an engine would not ask for a name without a dot, such as "kubernetes".
      if (!name.isEmpty()
          && !NetUtil.isValidIpV4Address(name)
          && !NetUtil.isValidIpV6Address(name)) {
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setServerNames(List.of(new SNIHostName(name)));
        engine.setSSLParameters(parameters);
      }
      return engine;
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
      return tls.newEngine(ByteBufAllocator.DEFAULT);
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
      return tls.sessionContext();
    }

    @Override
    protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
      throw new UnsupportedOperationException();
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
      throw new UnsupportedOperationException();
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
      throw new UnsupportedOperationException();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
      throw new UnsupportedOperationException();
    }
  }
}
