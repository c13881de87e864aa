/**
 * Judges waiting workloads again when they or the objects that they refer to change, and reports
 * the findings as Events and metrics.
 */
package io.podmuster.watchdog;
