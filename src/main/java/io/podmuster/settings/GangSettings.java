package io.podmuster.settings;

import java.util.Map;

/**
 * Which gang API each scheduler reads, and what its PodGroups get.
 *
 * @param schedulers provider by {@code schedulerName}, beside each provider's usual one
 * @param minResources whether PodGroups state what their pods request
 */
public record GangSettings(Map<String, String> schedulers, boolean minResources) {
  static final GangSettings DEFAULTS = new GangSettings(Map.of(), true);

  public GangSettings {
    schedulers = Map.copyOf(schedulers);
  }
}
