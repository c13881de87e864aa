/**
 * The controller that makes PodGroups and lifts the gate. It carries out what {@code gate.plan}
 * decides.
 */
package io.podmuster.gate;
