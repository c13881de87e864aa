package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;

/**
 * A number of pods or replicas and the field that decides it. The value stays between 0 and what an
 * int32 holds, so the product of two counts fits a long; rules judge the raw field.
 */
public record Count(long value, FieldPath at) {
  public Count {
    value = Math.max(0, Math.min(value, Integer.MAX_VALUE));
  }

  public static Count of(Field field, long fallback) {
    return new Count(field.numberOr(fallback), field.path());
  }

  /** The smaller of the two; this one if they are equal. */
  public Count min(Count other) {
    return other.value < value ? other : this;
  }

  /** The index of the last of so many. */
  public long lastIndex() {
    return Math.max(0, value - 1);
  }
}
