/** The DRA claims of a pod, and the devices that they ask for. */
package io.podmuster.model.claims;
