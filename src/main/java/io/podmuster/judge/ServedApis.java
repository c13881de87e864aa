package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A cluster of which nothing is known but the APIs that it serves, as an example states them in a
 * line such as {@code # The cluster serves: scheduling.k8s.io/v1alpha2}.
 */
public record ServedApis(Set<String> apiVersions) implements ClusterView {
  private static final String HEADING = "# The cluster serves: ";

  public ServedApis {
    apiVersions = Set.copyOf(apiVersions);
  }

  /** A blind view if the example has no such line. */
  public static ClusterView statedIn(String example) {
    return example
        .lines()
        .filter(line -> line.startsWith(HEADING))
        .findFirst()
        .<ClusterView>map(
            line -> new ServedApis(Set.of(line.substring(HEADING.length()).split(", "))))
        .orElse(BLIND);
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    return BLIND.get(kind, namespace, name);
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    return Optional.empty();
  }

  @Override
  public Served serves(Kind kind) {
    return servedVersion(kind).isPresent() ? Served.YES : Served.NO;
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return kind.versions().stream()
        .filter(version -> apiVersions.contains(kind.apiVersion(version)))
        .findFirst();
  }
}
