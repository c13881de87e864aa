package io.podmuster.model;

import io.podmuster.json.Field;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** The {@code maxSurge} and {@code maxUnavailable} of a rolling update. */
public final class IntOrPercent {
  private static final Pattern PERCENT = Pattern.compile("\\d{1,9}%");

  private IntOrPercent() {}

  /** The percentage, if the field is written as one. */
  public static OptionalLong percent(Field field) {
    String text = field.text();
    return PERCENT.matcher(text).matches()
        ? OptionalLong.of(Long.parseLong(text, 0, text.length() - 1, 10))
        : OptionalLong.empty();
  }

  /** The number of replicas meant; empty if the field is neither a number nor a percentage. */
  public static OptionalLong resolve(Field field, long replicas, RoundingMode rounding) {
    OptionalLong percent = percent(field);
    return percent.isEmpty()
        ? field.number()
        : OptionalLong.of(percentOf(percent.getAsLong(), replicas, rounding));
  }

  public static long percentOf(long percent, long replicas, RoundingMode rounding) {
    return BigDecimal.valueOf(percent)
        .multiply(BigDecimal.valueOf(replicas))
        .movePointLeft(2)
        .setScale(0, rounding)
        .longValue();
  }
}
