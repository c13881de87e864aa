/**
 * Podmuster. {@link io.podmuster.BuiltIns} lists its kinds and schedulers, and docs/architecture.md
 * walks through the rest.
 */
package io.podmuster;
