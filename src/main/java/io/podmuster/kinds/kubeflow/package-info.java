/**
 * MPIJob and PyTorchJob. The {@code mpi} rules follow the MPI operator 0.8,
 * pkg/apis/kubeflow/validation and v2beta1/default.go, and hold from 0.4 on.
 */
package io.podmuster.kinds.kubeflow;
