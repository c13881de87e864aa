package io.podmuster.settings;

/**
 * What Podmuster knows of Kubeflow Trainer.
 *
 * @param version such as "2.4"; while it is empty, faults of older releases are warnings
 * @param fillNumProcPerNode whether a new TrainJob gets {@code numProcPerNode} from its GPU claim
 */
public record TrainerSettings(String version, boolean fillNumProcPerNode) {
  static final TrainerSettings DEFAULTS = new TrainerSettings("", false);
}
