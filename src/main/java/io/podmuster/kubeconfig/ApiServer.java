package io.podmuster.kubeconfig;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.util.NetUtil;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Names;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.TrustManager;

/** A kubeconfig's cluster: where the API server is, and how to recognise it. */
public final class ApiServer {
  private final KubeconfigField cluster;
  private final URI address;
  private final String tlsName;
  private final String authorities;
  private final TrustManager[] trust;
  private final Optional<URI> proxy;

  ApiServer(KubeconfigField cluster, Map<String, String> environment) {
    this.cluster = cluster;
    this.address = address(cluster.get("server"));
    this.tlsName = tlsName(cluster.get("tls-server-name"));
    this.authorities = cluster.pem("certificate-authority");
    this.trust = TlsManagers.trust(cluster, authorities);
    this.proxy = Proxies.choose(cluster, address, environment);
  }

  private static URI address(KubeconfigField server) {
    String text = server.text();
    try {
      URI address = new URI(text.contains("://") ? text : "https://" + text);
      if (address.getRawAuthority() != null
          && !address.getRawAuthority().contains("@")
          && address.getScheme().matches("https?")) {
        return address;
      }
    } catch (URISyntaxException e) {
      // Reported below without its text, which may hold a password.
    }
    throw server.problem("must be an address such as https://host:6443");
  }

  private static String tlsName(KubeconfigField field) {
    String name = field.text().replaceFirst("\\.$", "");
    if (!name.isEmpty()
        && !Names.isDnsSubdomain(name.toLowerCase(Locale.ROOT))
        && !NetUtil.isValidIpV6Address(name)) {
      throw field.problem("must be a host name or an IP address");
    }
    return name;
  }

  /** With the path of a gateway, if any, and no final slash. */
  public String url() {
    return address.getScheme()
        + "://"
        + address.getRawAuthority()
        + address.getRawPath().replaceFirst("/+$", "");
  }

  /** The name to ask for in TLS and to expect in the certificate; empty for the URL's host. */
  public String tlsName() {
    return tlsName;
  }

  public TrustManager[] trust() {
    return trust.clone();
  }

  /** Its scheme is http or socks5, and it has a port. */
  public Optional<URI> proxy() {
    return proxy;
  }

  /** What a credential plugin is told under {@code provideClusterInfo}. */
  ObjectNode describeToPlugin() {
    ObjectNode info = Json.object();
    for (String key : List.of("server", "tls-server-name", "proxy-url")) {
      if (cluster.get(key).isSet()) {
        info.put(key, cluster.get(key).text());
      }
    }
    for (String key : List.of("insecure-skip-tls-verify", "disable-compression")) {
      if (cluster.get(key).isTrue()) {
        info.put(key, true);
      }
    }
    if (!authorities.isEmpty()) {
      info.put("certificate-authority-data", authoritiesInBase64());
    }
    Optional<Field> extension =
        cluster.get("extensions").field().named("client.authentication.k8s.io/exec");
    return info.set("config", extension.map(found -> found.node().get("extension")).orElse(null));
  }

  KubeconfigField entry() {
    return cluster;
  }

  /** Empty for the system's. */
  String authoritiesInBase64() {
    return Base64.getEncoder().encodeToString(authorities.getBytes(StandardCharsets.ISO_8859_1));
  }

  boolean isPlainHttp() {
    return address.getScheme().equals("http");
  }

  boolean isOnThisMachine() {
    return proxy.isEmpty() && Proxies.isLoopback(address);
  }
}
