package io.podmuster.kube;

import io.podmuster.json.Field;

/** Reads {@code status.conditions}. */
public final class Conditions {
  private Conditions() {}

  /** The condition of a type; absent if the object has none. */
  public static Field of(Field object, String type) {
    return Lists.first(
            object.get("status", "conditions").items(), condition -> condition.get("type").is(type))
        .orElse(Field.ABSENT);
  }

  public static boolean isTrue(Field object, String type) {
    return of(object, type).get("status").is("True");
  }
}
