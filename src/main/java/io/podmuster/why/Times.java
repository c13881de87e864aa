package io.podmuster.why;

import io.podmuster.json.Field;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;

/** Reads timestamps. One that is missing or malformed reads as the epoch. */
public final class Times {
  private Times() {}

  static Instant of(Field time) {
    try {
      return time.isPresent() ? Instant.parse(time.text()) : Instant.EPOCH;
    } catch (DateTimeParseException e) {
      return Instant.EPOCH;
    }
  }

  public static Instant created(Field object) {
    return of(object.get("metadata", "creationTimestamp"));
  }

  /** "45s", "12m", "30h" or "4d". */
  public static String age(Duration age) {
    if (age.toMinutes() < 2) {
      return Math.max(0, age.toSeconds()) + "s";
    }
    if (age.toHours() < 2) {
      return age.toMinutes() + "m";
    }
    return age.toDays() < 2 ? age.toHours() + "h" : age.toDays() + "d";
  }
}
