/**
 * What to do next for an offloaded group, as a pure function from a snapshot to actions. Start at
 * {@link io.podmuster.offload.plan.OffloadPlanner}.
 */
package io.podmuster.offload.plan;
