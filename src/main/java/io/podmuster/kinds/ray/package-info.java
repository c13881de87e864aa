/**
 * KubeRay: RayCluster, RayJob and RayService. The rules follow KubeRay 1.7, utils/validation.go and
 * common/pod.go, and deny a fault only if no release from 1.4 on runs the object as it is written.
 */
package io.podmuster.kinds.ray;
