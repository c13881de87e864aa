package io.podmuster.gate;

import io.podmuster.json.Field;

/**
 * The genuine pod through which a group's workload is found.
 *
 * @param seat the pod's own; for a leader that sponsors its workers' group, theirs
 */
record Anchor(Field pod, Seat seat, Lineage lineage) {}
