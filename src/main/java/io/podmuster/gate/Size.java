package io.podmuster.gate;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.Resources;
import io.podmuster.settings.Provider;

/** How many pods must fit together, and what they request. */
record Size(long minimum, Resources resources) {
  /** The size of no group: a stored group's minimum is at least 1. */
  static final Size NONE = new Size(0, Resources.NONE);

  static Size of(Provider provider, Field group) {
    return new Size(
        GroupLink.minimum(provider, group).numberOr(0),
        Resources.of(group.get("spec", "minResources")));
  }

  boolean exists() {
    return minimum > 0;
  }

  /** What both ask for: a resource that one of them lacks counts as zero. */
  static Resources common(Resources some, Resources others) {
    return some.min(others)
        .only(name -> some.get(name).signum() > 0 && others.get(name).signum() > 0);
  }
}
