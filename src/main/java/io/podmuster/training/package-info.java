/**
 * The run from which the image's JVM learns which classes to load ahead, and what to compile first.
 * No replica runs it.
 */
package io.podmuster.training;
