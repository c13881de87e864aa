package io.podmuster.kube;

import java.util.OptionalLong;

/** The indexes that controllers write into names and labels. */
public final class Ordinals {
  private static final int MOST_DIGITS = 10;

  private Ordinals() {}

  /** The number after the last dash of a name such as {@code vllm-0-3}. */
  public static OptionalLong of(String name) {
    int dash = name.lastIndexOf('-');
    return dash < 0 ? OptionalLong.empty() : parse(name.substring(dash + 1));
  }

  /** Digits alone, which fit an int32. */
  public static OptionalLong parse(String digits) {
    if (digits.isEmpty() || digits.length() > MOST_DIGITS) {
      return OptionalLong.empty();
    }
    long value = 0;
    for (int i = 0; i < digits.length(); i++) {
      char c = digits.charAt(i);
      if (c < '0' || c > '9') {
        return OptionalLong.empty();
      }
      value = 10 * value + (c - '0');
    }
    return value <= Integer.MAX_VALUE ? OptionalLong.of(value) : OptionalLong.empty();
  }
}
