package io.podmuster.testing;

import static io.podmuster.testing.Known.REGISTRY;

import io.podmuster.admission.Mutating;
import io.podmuster.admission.Validating;
import io.podmuster.kube.ClusterView;
import io.podmuster.settings.Settings;

/** The code behind {@code /mutate} and {@code /validate}, without HTTP. */
public record Webhooks(Settings settings, ClusterView cluster) {
  public Mutating mutating() {
    return new Mutating(REGISTRY, this::settings, cluster);
  }

  public Validating validating() {
    return new Validating(REGISTRY, this::settings, cluster);
  }
}
