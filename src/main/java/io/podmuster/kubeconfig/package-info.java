/** Reads a kubeconfig as kubectl does: which API server to call, how to trust it, and as whom. */
package io.podmuster.kubeconfig;
