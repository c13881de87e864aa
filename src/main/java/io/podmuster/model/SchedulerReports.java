package io.podmuster.model;

import io.podmuster.json.Field;

/**
 * How to read what a scheduler writes about pods that it has not placed, for {@code podmuster why}.
 */
public interface SchedulerReports extends Contribution {
  /**
   * The part of a message that says what is in the way. It is empty if the message says only that
   * the pod waits for its gang. Another scheduler's message is returned as it is.
   */
  String reasonIn(String message);

  /** What the scheduler has written on a PodGroup; empty for one of another scheduler. */
  default String messageOn(Field podGroup) {
    return "";
  }
}
