package io.podmuster.fit;

import io.podmuster.json.Field;

/**
 * Something that can be on only one node at a time, so that all pods that use it must be there.
 *
 * @param name as a message names it; the same for all its users
 */
record SingleNodeUse(String name, Field at, Misfit.Reason reason, String fix, boolean certain) {}
