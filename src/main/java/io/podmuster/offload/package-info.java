/**
 * Runs groups of pods as jobs at remote sites through interLink, reports their status and relays
 * their logs. This package reads and writes; {@code offload.plan} decides.
 */
package io.podmuster.offload;
