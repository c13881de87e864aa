package io.podmuster.kubeconfig;

import io.fabric8.kubernetes.api.model.NamedContextBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fabric8.kubernetes.client.utils.OpenIDConnectionUtils;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * The one {@code auth-provider} that kubectl still has. fabric8 renews an expired token and, like
 * kubectl, stores the new one in the user's file.
 */
final class OidcProvider {
  private static final int TIMEOUT_SECONDS = 30;

  private final KubeconfigField provider;
  private final String userName;
  private final ApiServer server;

  OidcProvider(String userName, KubeconfigField user, ApiServer server) {
    this.provider = user.get("auth-provider");
    this.userName = userName;
    this.server = server;
    if (!provider.get("name").text().equals("oidc")) {
      throw provider.get("name").problem("only oidc is supported; use the provider's exec plugin");
    }
  }

  String token() {
    KubeconfigField stored = provider.get("config").get("id-token");
    String token;
    try {
      Config config = reread();
      if (OpenIDConnectionUtils.idTokenExpired(config)) {
        OpenIDConnectionUtils.resolveOIDCTokenFromAuthConfig(
                config,
                withAuthorities(config),
                HttpClientUtils.getHttpClientFactory().newBuilder())
            .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
            .join();
      }
      token = config.getAuthProvider().getConfig().get("id-token");
    } catch (RuntimeException e) {
      throw stored.problem("has expired and cannot be renewed; log in again");
    }
    return Login.checkedToken(Objects.requireNonNullElse(token, ""), stored);
  }

  /** fabric8 trusts the issuer by the system's authorities and these, and fails without the key. */
  private Map<String, String> withAuthorities(Config config) {
    Map<String, String> settings = new HashMap<>(config.getAuthProvider().getConfig());
    String own = provider.get("config").pem("idp-certificate-authority");
    settings.put(
        "idp-certificate-authority-data",
        own.isEmpty()
            ? server.authoritiesInBase64()
            : Base64.getEncoder().encodeToString(own.getBytes(StandardCharsets.ISO_8859_1)));
    return settings;
  }

  /** From the file, since another program may have spent the refresh token meanwhile. */
  private Config reread() {
    var file = KubeConfigUtils.parseConfig(provider.file().toFile());
    file.setContexts(
        List.of(
            new NamedContextBuilder()
                .withName("oidc")
                .withNewContext()
                .withUser(userName)
                .endContext()
                .build()));
    Config config = Config.empty();
    KubeConfigUtils.merge(config, "oidc", file);
    return config;
  }
}
