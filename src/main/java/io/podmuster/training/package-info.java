/**
 * The runs from which the JVM learns which classes to load ahead, and what to compile first. No
 * replica runs them.
 */
package io.podmuster.training;
