/**
 * The Flux operator's MiniCluster, and the Ensemble that makes several. Neither operator has a
 * webhook.
 */
package io.podmuster.kinds.flux;
