package io.podmuster.model;

/**
 * Something that an {@link Integration} adds to Podmuster. The implementations of this interface
 * are the full list of extension points.
 */
public interface Contribution {}
