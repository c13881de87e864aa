package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the version in which the cluster serves a kind. It remembers its answers until told to
 * forget.
 */
final class Discovery {
  private final Transport transport;
  private final Map<String, Set<String>> resources = new ConcurrentHashMap<>();
  private volatile @Nullable Set<String> groupVersions;

  Discovery(Transport transport) {
    this.transport = transport;
  }

  Optional<String> version(Kind kind) {
    if (isAlwaysServed(kind)) {
      return Optional.of(kind.versions().get(0));
    }
    Set<String> served = groupVersions();
    return kind.versions().stream()
        .filter(
            version ->
                served.contains(kind.apiVersion(version))
                    && resourcesOf(kind.apiVersion(version)).contains(kind.plural()))
        .findFirst();
  }

  void forget() {
    groupVersions = null;
    resources.clear();
  }

  private static boolean isAlwaysServed(Kind kind) {
    return switch (kind.group()) {
      case "", "apps", "batch", "coordination.k8s.io" -> true;
      case "admissionregistration.k8s.io" -> kind.name().endsWith("WebhookConfiguration");
      default -> false;
    };
  }

  private Set<String> groupVersions() {
    Set<String> known = groupVersions;
    if (known == null) {
      known = new HashSet<>();
      for (Field group : transport.send("GET", "/apis", "", null).get("groups").items()) {
        for (Field version : group.get("versions").items()) {
          known.add(version.get("groupVersion").text());
        }
      }
      groupVersions = known;
    }
    return known;
  }

  private Set<String> resourcesOf(String groupVersion) {
    Set<String> known = resources.get(groupVersion);
    if (known == null) {
      known = new HashSet<>();
      try {
        for (Field resource :
            transport.send("GET", "/apis/" + groupVersion, "", null).get("resources").items()) {
          known.add(resource.get("name").text());
        }
      } catch (ApiException e) {
        if (!e.isNotFound()) {
          throw e;
        }
      }
      resources.put(groupVersion, known);
    }
    return known;
  }
}
