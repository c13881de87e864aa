/**
 * Proves that pods can never be placed: an upper bound on what empty nodes hold, against what a
 * workload needs at once.
 */
package io.podmuster.fit;
