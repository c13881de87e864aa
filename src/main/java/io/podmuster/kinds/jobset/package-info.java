/** JobSet, on which Kubeflow Trainer builds too. */
package io.podmuster.kinds.jobset;
