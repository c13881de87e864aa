package io.podmuster.settings;

import io.podmuster.kube.Names;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Offloading to interLink, which is off while there is no endpoint.
 *
 * @param endpoints by the name that the {@code podmuster.io/offload} label gives
 * @param controllerUser the user name under which Podmuster writes to pods; if empty, any service
 *     account of its namespace
 */
public record OffloadSettings(Map<String, Endpoint> endpoints, String controllerUser) {
  static final OffloadSettings DEFAULTS = new OffloadSettings(Map.of(), "");

  public OffloadSettings {
    endpoints = Map.copyOf(endpoints);
    endpoints.forEach(
        (name, endpoint) -> {
          require(
              !name.isEmpty() && Names.isLabelValue(name),
              "the endpoint name \"" + name + "\" must be a label value");
          require(!endpoint.url().isEmpty(), "endpoints." + name + ".url is missing");
        });
  }

  public Optional<Endpoint> endpoint(String name) {
    return Optional.ofNullable(endpoints.get(name));
  }

  /** Whether pods of a namespace may be sent to an endpoint. */
  public boolean allows(String name, String namespace) {
    return endpoint(name).filter(endpoint -> endpoint.namespaces().contains(namespace)).isPresent();
  }

  /** An endpoint's timings; the defaults if it is not configured. */
  public Timings timings(String name) {
    return endpoint(name).map(Endpoint::timings).orElse(Timings.DEFAULTS);
  }

  /**
   * One interLink API server, and the namespaces that may use it. Files are read again for each
   * call.
   *
   * @param tokenFile holds a bearer token
   * @param caFile the authorities to trust in place of the system's
   * @param certFile with {@code keyFile}, the client certificate for mutual TLS
   * @param serviceAccountTokenLifetime of the tokens that pods take along; none is sent if it is
   *     zero
   */
  public record Endpoint(
      String url,
      List<String> namespaces,
      String tokenFile,
      String caFile,
      String certFile,
      String keyFile,
      Duration serviceAccountTokenLifetime,
      Timings timings) {
    static final Endpoint DEFAULTS =
        new Endpoint("", List.of(), "", "", "", "", Duration.ZERO, Timings.DEFAULTS);

    public Endpoint {
      namespaces = List.copyOf(namespaces);
      require(
          url.isEmpty() || isServerAddress(url),
          "url must be http:// or https:// with a host, and without a user, query or fragment");
      for (String namespace : namespaces) {
        require(
            Names.isDnsLabel(namespace), "namespaces: \"" + namespace + "\" is no namespace name");
      }
      require(certFile.isEmpty() == keyFile.isEmpty(), "certFile and keyFile must be set together");
      require(
          !url.startsWith("http:") || (caFile + certFile).isEmpty(),
          "caFile and certFile need an https:// url");
      require(
          serviceAccountTokenLifetime.isZero() || serviceAccountTokenLifetime.toMinutes() >= 10,
          "serviceAccountTokenLifetime must be 0s, or at least the 10m that Kubernetes demands");
    }

    private static boolean isServerAddress(String url) {
      try {
        URI uri = new URI(url);
        return (url.startsWith("http://") || url.startsWith("https://"))
            && uri.getHost() != null
            && uri.getUserInfo() == null
            && uri.getQuery() == null
            && uri.getFragment() == null;
      } catch (URISyntaxException e) {
        return false;
      }
    }
  }

  /**
   * @param poll between two status requests, and before the first retry of a refused call
   * @param start how long a group may stay incomplete, or lack a ConfigMap or Secret
   * @param call how long the group call may take; interLink itself waits 120 s for its plugin
   * @param unknown how long after a call without a clear answer the site may still show its job
   * @param lost how long the site may deny knowing a submitted pod, or fail to tell of it
   */
  public record Timings(
      Duration poll, Duration start, Duration call, Duration unknown, Duration lost) {
    static final Timings DEFAULTS =
        new Timings(
            Duration.ofSeconds(10),
            Duration.ofMinutes(15),
            Duration.ofSeconds(150),
            Duration.ofMinutes(5),
            Duration.ofMinutes(10));

    public Timings {
      require(
          Stream.of(poll, start, call, lost).noneMatch(Duration::isZero), "no timing may be zero");
      require(
          unknown.compareTo(call) > 0,
          "unknown must be longer than call, or a job could arrive after it was given up");
    }
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
