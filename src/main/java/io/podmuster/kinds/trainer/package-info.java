/** Kubeflow Trainer: TrainJob and its runtimes, each judged as the JobSet that it leads to. */
package io.podmuster.kinds.trainer;
