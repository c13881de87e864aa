/**
 * One model for every workload kind and gang scheduler: the pods that an object will make, the
 * groups that they form, and the {@link io.podmuster.model.Registry} of what is known.
 */
package io.podmuster.model;
