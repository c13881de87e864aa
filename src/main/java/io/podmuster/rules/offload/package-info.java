/** The rules about groups that are to run at a remote site. */
package io.podmuster.rules.offload;
