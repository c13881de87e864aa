/**
 * Builds the request that sends a group to a site. A site cannot read the cluster, so the request
 * holds the ConfigMaps, Secrets and variables that a kubelet would supply.
 */
package io.podmuster.offload.pack;
