/** Gives a new pod its group, role, rank and gate. */
package io.podmuster.stamp;
