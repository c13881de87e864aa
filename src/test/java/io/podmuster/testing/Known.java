package io.podmuster.testing;

import io.podmuster.BuiltIns;
import io.podmuster.kube.ClusterView;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;

/** The built-in kinds and schedulers. */
public final class Known {
  public static final Registry REGISTRY = BuiltIns.registry(Settings.DEFAULTS);

  private Known() {}

  public static Context context(Settings settings, ClusterView cluster) {
    return new Context(
        settings.kinds().isEmpty() ? REGISTRY : BuiltIns.registry(settings), settings, cluster);
  }
}
