/** Decides, without any I/O, what a group's PodGroup should be and which of its pods to release. */
package io.podmuster.gate.plan;
