package io.podmuster.cluster;

import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslProvider;
import io.podmuster.kubeconfig.ApiServer;
import io.podmuster.kubeconfig.Kubeconfig;
import io.podmuster.kubeconfig.KubeconfigException;
import io.podmuster.kubeconfig.UserCredentials;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;

/** An HTTP client that speaks to a kubeconfig's API server as its user. */
final class Connection implements AutoCloseable {
  private static final int CONNECT_SECONDS = 10;

  /** Calls that are under way when the certificate changes get this long to end. */
  private static final int GRACE_SECONDS = 30;

  /**
   * How servers refuse a client that cannot verify their key, by BoringSSL's names, since Netty has
   * no type for an alert.
   */
  private static final Pattern NO_COMMON_ALGORITHM =
      Pattern.compile("_ALERT_(HANDSHAKE_FAILURE|INTERNAL_ERROR)");

  private final Kubeconfig kubeconfig;
  private final String url;
  private SslProvider tls = SslContext.defaultClientProvider();
  private UserCredentials presented;
  private HttpClient client;

  /** Logs in at once, so that a command stops before it has done half its work. */
  Connection(Kubeconfig kubeconfig) {
    this.kubeconfig = kubeconfig;
    this.url = kubeconfig.server().url();
    this.presented = kubeconfig.login().credentials();
    this.client = newClient(kubeconfig, presented, tls);
  }

  static ApiException unusable(KubeconfigException problem) {
    return new ApiException("cannot use the kubeconfig: " + problem.getMessage(), problem);
  }

  /** Hands over a request that carries the credentials, and once more if a 401 brings new ones. */
  <T> T exchange(String path, BiFunction<HttpClient, HttpRequest.Builder, T> send) {
    try {
      UserCredentials used = kubeconfig.login().credentials();
      try {
        return withSuitableTls(() -> sendAs(used, path, send));
      } catch (ApiException e) {
        if (e.code() != 401 || e.isFromWebhook()) {
          throw e;
        }
        kubeconfig.login().refused(used);
        UserCredentials fresh = kubeconfig.login().credentials();
        if (fresh.token().equals(used.token())
            && fresh.certificates().equals(used.certificates())) {
          throw e;
        }
        return withSuitableTls(() -> sendAs(fresh, path, send));
      }
    } catch (KubeconfigException e) {
      throw unusable(e);
    }
  }

  /** Native TLS can verify neither an Ed25519 nor a P-521 key, and the JDK's can. */
  private <T> T withSuitableTls(Supplier<T> call) {
    try {
      return call.get();
    } catch (ApiException e) {
      if (!foundNoCommonAlgorithm(e)) {
        throw e;
      }
      useTlsOfTheJdk();
      return call.get();
    }
  }

  private static boolean foundNoCommonAlgorithm(ApiException failure) {
    return ApiException.innermost(failure) instanceof SSLHandshakeException handshake
        && NO_COMMON_ALGORITHM.matcher(String.valueOf(handshake.getMessage())).find();
  }

  private <T> T sendAs(
      UserCredentials credentials,
      String path,
      BiFunction<HttpClient, HttpRequest.Builder, T> send) {
    HttpClient http = clientFor(credentials);
    HttpRequest.Builder request =
        http.newHttpRequestBuilder().uri(url + path).header("User-Agent", "podmuster");
    if (!credentials.token().isEmpty()) {
      request.header("Authorization", "Bearer " + credentials.token());
    }
    kubeconfig
        .impersonation()
        .headers()
        .forEach(header -> request.header(header.getKey(), header.getValue()));
    return send.apply(http, request);
  }

  /** A connection keeps the certificate of its handshake, so a new one needs a new client. */
  private synchronized HttpClient clientFor(UserCredentials credentials) {
    if (!credentials.certificates().equals(presented.certificates())
        || !credentials.key().equals(presented.key())) {
      replaceClient(credentials, tls);
    }
    return client;
  }

  private synchronized void useTlsOfTheJdk() {
    if (tls != SslProvider.JDK) {
      replaceClient(presented, SslProvider.JDK);
    }
  }

  private void replaceClient(UserCredentials credentials, SslProvider provider) {
    HttpClient old = client;
    client = newClient(kubeconfig, credentials, provider);
    presented = credentials;
    tls = provider;
    CompletableFuture.delayedExecutor(GRACE_SECONDS, TimeUnit.SECONDS).execute(old::close);
  }

  /** It follows no redirect, which would take the token along. */
  private static HttpClient newClient(
      Kubeconfig kubeconfig, UserCredentials credentials, SslProvider provider) {
    ApiServer server = kubeconfig.server();
    HttpClient.Builder builder = new TlsClientBuilder(server.tlsName(), provider);
    builder.sslContext(kubeconfig.login().keyManagers(credentials), server.trust());
    builder.connectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS);
    builder.tag(new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build());
    server.proxy().ifPresent(proxy -> useProxy(builder, proxy));
    return builder.build();
  }

  private static void useProxy(HttpClient.Builder builder, URI proxy) {
    builder.proxyAddress(InetSocketAddress.createUnresolved(proxy.getHost(), proxy.getPort()));
    builder.proxyType(
        proxy.getScheme().equals("http") ? HttpClient.ProxyType.HTTP : HttpClient.ProxyType.SOCKS5);
    if (proxy.getUserInfo() != null) {
      builder.proxyAuthorization(HttpClientUtils.basicCredentials(proxy.getUserInfo()));
    }
  }

  @Override
  public synchronized void close() {
    client.close();
  }
}
