package io.podmuster.settings;

import java.util.Map;
import java.util.Optional;

/**
 * Which gang API each scheduler reads, and what its PodGroups get.
 *
 * @param schedulers provider by {@code schedulerName}; entries are laid over the defaults
 * @param minResources whether PodGroups state what their pods request
 */
public record GangSettings(Map<String, Provider> schedulers, boolean minResources) {
  static final GangSettings DEFAULTS =
      new GangSettings(
          Map.of(
              "default-scheduler",
              Provider.KUBERNETES,
              "volcano",
              Provider.VOLCANO,
              "scheduler-plugins-scheduler",
              Provider.COSCHEDULING),
          true);

  public GangSettings {
    schedulers = Map.copyOf(schedulers);
  }

  public Optional<Provider> providerOf(String schedulerName) {
    return Optional.ofNullable(schedulers.get(schedulerName));
  }
}
