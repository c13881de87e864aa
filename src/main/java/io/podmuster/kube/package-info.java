/**
 * Kubernetes' own concepts, the keys that Podmuster reads, and the view through which code looks up
 * other objects.
 */
package io.podmuster.kube;
