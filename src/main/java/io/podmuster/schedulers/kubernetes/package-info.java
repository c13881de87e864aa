/** Kubernetes' own gang scheduling: the PodGroups and Workloads of {@code scheduling.k8s.io}. */
package io.podmuster.schedulers.kubernetes;
