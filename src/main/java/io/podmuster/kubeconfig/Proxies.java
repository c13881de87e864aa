package io.podmuster.kubeconfig;

import io.fabric8.kubernetes.client.utils.IpAddressMatcher;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the proxy as kubectl does: {@code proxy-url}, else by Go's rules for the variables. */
final class Proxies {
  private static final String EXPECTED = "must be an http:// or socks5:// address";

  private Proxies() {}

  static Optional<URI> choose(
      KubeconfigField cluster, URI server, Map<String, String> environment) {
    KubeconfigField given = cluster.get("proxy-url");
    if (given.isSet()) {
      return Optional.of(parse(given.text()).orElseThrow(() -> given.problem(EXPECTED)));
    }
    String name = server.getScheme().toUpperCase(Locale.ROOT) + "_PROXY";
    String value = variable(name, environment);
    if (value.isEmpty()
        || isLoopback(server)
        || Stream.of(variable("NO_PROXY", environment).split(","))
            .anyMatch(exception -> excepts(exception.strip().toLowerCase(Locale.ROOT), server))) {
      return Optional.empty();
    }
    return Optional.of(
        parse(value.contains("://") ? value : "http://" + value)
            .orElseThrow(() -> new KubeconfigException(name + " " + EXPECTED)));
  }

  static boolean isLoopback(URI server) {
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(host(server));
    return address == null ? host(server).equals("localhost") : address.isLoopbackAddress();
  }

  private static String variable(String name, Map<String, String> environment) {
    String value = environment.getOrDefault(name, "");
    return value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value;
  }

  private static boolean excepts(String exception, URI server) {
    String host = host(server);
    int port =
        server.getPort() >= 0 ? server.getPort() : server.getScheme().equals("http") ? 80 : 443;
    String name =
        NetUtil.isValidIpV6Address(exception)
            ? exception
            : exception.replaceFirst(":" + port + "$", "");
    if (name.equals("*")) {
      return true;
    }
    if (isAddress(host)) {
      return isAddress(name.replaceFirst("/\\d{1,3}$", "")) && inNetwork(host, name);
    }
    // "example.org" stands for that host too, and ".example.org" only for those below it.
    String domain = name.replaceFirst("^\\*\\.", ".");
    return domain.startsWith(".") ? host.endsWith(domain) : ("." + host).endsWith("." + domain);
  }

  private static boolean inNetwork(String address, String network) {
    try {
      return new IpAddressMatcher(network).matches(address);
    } catch (IllegalArgumentException prefixTooLong) {
      return false;
    }
  }

  private static boolean isAddress(String text) {
    return NetUtil.isValidIpV4Address(text) || NetUtil.isValidIpV6Address(text);
  }

  private static String host(URI server) {
    return Objects.requireNonNullElse(server.getHost(), "")
        .replaceAll("[\\[\\]]", "")
        .toLowerCase(Locale.ROOT);
  }

  private static Optional<URI> parse(String text) {
    try {
      URI proxy = new URI(text);
      boolean isSocks = "socks5".equals(proxy.getScheme());
      if (proxy.getHost() == null || !(isSocks || "http".equals(proxy.getScheme()))) {
        return Optional.empty();
      }
      int port = proxy.getPort() >= 0 ? proxy.getPort() : isSocks ? 1080 : 80;
      return Optional.of(
          new URI(proxy.getScheme(), proxy.getUserInfo(), proxy.getHost(), port, null, null, null));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }
}
