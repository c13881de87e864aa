package io.podmuster.settings;

/**
 * How {@code podmuster serve} runs. These keys are read once, at start.
 *
 * @param namespace where the Lease, the CA Secret and offload records are kept
 * @param releasePods whether the gate controller runs; the observe profile has no right to write
 *     pods
 */
public record ServerSettings(String namespace, boolean releasePods) {
  static final ServerSettings DEFAULTS = new ServerSettings("podmuster-system", true);
}
