/**
 * What {@code podmuster serve} runs: the HTTPS routes with their limits, the probes, and the wiring
 * of the controllers. No other package knows Quarkus.
 */
package io.podmuster.server;
