/**
 * The leader's reports, as Events and metrics: findings on waiting workloads, and the gangs that
 * are stuck.
 */
package io.podmuster.watchdog;
