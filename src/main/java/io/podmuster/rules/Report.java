package io.podmuster.rules;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;

/**
 * Takes one rule's findings. A message says what is wrong, with the values, and what will happen on
 * the cluster; a fix says what to do. Both are whole sentences.
 */
public interface Report {
  void add(FieldPath at, String message, String fix);

  /**
   * For a fault that depends on a version, a setting or intent. It is never more than a warning.
   */
  void addDoubtful(FieldPath at, String message, String fix);

  default void add(Field at, String message, String fix) {
    add(at.path(), message, fix);
  }

  default void addDoubtful(Field at, String message, String fix) {
    addDoubtful(at.path(), message, fix);
  }

  /** This report if the faults are certain, else one that takes them all as doubtful. */
  default Report doubtfulUnless(boolean certain) {
    return DoubtfulReport.when(!certain, this);
  }
}
