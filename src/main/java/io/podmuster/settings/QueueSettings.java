package io.podmuster.settings;

/**
 * What Podmuster knows of the cluster's queues.
 *
 * @param required whether a workload that asks for accelerators must name a queue
 */
public record QueueSettings(boolean required) {
  static final QueueSettings DEFAULTS = new QueueSettings(false);
}
