/** Kubernetes' own workloads: bare pods, Jobs, CronJobs, Deployments and StatefulSets. */
package io.podmuster.kinds.core;
