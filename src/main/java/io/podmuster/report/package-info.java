/**
 * Prints the findings of {@code check} and {@code audit} in each output format, and the list of
 * rules.
 */
package io.podmuster.report;
