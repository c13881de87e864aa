package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.offload.pack.PodSources;
import io.podmuster.testing.Fixtures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ConfigMaps and Secrets in some YAML. It notes which were asked for. */
final class FixedSources implements PodSources {
  final List<String> asked = new ArrayList<>();
  private final List<Field> objects;

  FixedSources(String yaml) {
    objects = yaml.isEmpty() ? List.of() : Fixtures.documents(yaml);
  }

  @Override
  public Optional<Field> read(Kind kind, String name) {
    asked.add(name);
    return objects.stream()
        .filter(object -> object.get("kind").is(kind.name()) && Meta.name(object).equals(name))
        .findFirst();
  }

  @Override
  public String token(Field pod, String audience, Duration lifetime) {
    return Meta.name(pod) + " for " + audience + " for " + lifetime;
  }
}
