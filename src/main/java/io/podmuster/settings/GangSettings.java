package io.podmuster.settings;

import java.util.Map;

/**
 * Which gang API each scheduler reads, and what its PodGroups get.
 *
 * @param schedulers provider by {@code schedulerName}, beside each provider's usual one
 * @param minResources whether PodGroups state what their pods request
 * @param defaultScheduler the {@code schedulerName} given to a gang pod that names the default one;
 *     empty to leave it
 */
public record GangSettings(
    Map<String, String> schedulers, boolean minResources, String defaultScheduler) {
  static final GangSettings DEFAULTS = new GangSettings(Map.of(), true, "");

  public GangSettings {
    schedulers = Map.copyOf(schedulers);
  }
}
