package io.podmuster.settings;

import java.util.List;
import java.util.Map;

/**
 * What Podmuster knows of the cluster's queues.
 *
 * @param required whether a workload that asks for accelerators must name a queue
 * @param accelerators resource and DeviceClass names; a final {@code *} stands for any ending
 * @param schedulers whose queue keys each {@code schedulerName} reads, beside the usual names
 * @param resources the {@code resources} block of Kueue's configuration
 */
public record QueueSettings(
    boolean required,
    List<String> accelerators,
    Map<String, String> schedulers,
    KueueResources resources) {
  static final QueueSettings DEFAULTS =
      new QueueSettings(
          false,
          List.of(
              "nvidia.com/gpu",
              "nvidia.com/gpu.shared",
              "nvidia.com/mig-*",
              "amd.com/gpu",
              "google.com/tpu",
              "aws.amazon.com/neuron*",
              "habana.ai/gaudi",
              "gpu.intel.com*",
              "huawei.com/Ascend*",
              "gpu.nvidia.com",
              "mig.nvidia.com",
              "gpu.amd.com",
              "tpu.google.com"),
          Map.of(),
          KueueResources.DEFAULTS);

  public QueueSettings {
    accelerators = List.copyOf(accelerators);
    schedulers = Map.copyOf(schedulers);
    for (String pattern : accelerators) {
      if (pattern.isEmpty() || pattern.substring(0, pattern.length() - 1).contains("*")) {
        throw new IllegalArgumentException(
            "accelerators: \"" + pattern + "\" must be a name, with * at most at its end");
      }
    }
  }

  public boolean isAccelerator(String name) {
    return accelerators.stream()
        .anyMatch(
            pattern ->
                pattern.endsWith("*")
                    ? name.regionMatches(0, pattern, 0, pattern.length() - 1)
                    : name.equals(pattern));
  }
}
