package io.podmuster.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives an unquoted scalar the type that kubectl gives it. That is neither YAML 1.1 nor 1.2: {@code
 * y} and {@code off} are booleans and {@code 0644} is octal, but dates and {@code 1:30} are
 * strings.
 */
final class Scalars {
  private static final Pattern INTEGER =
      Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[bB]([01]+)|0[oO]?([0-7]+))");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(?:\\.\\d++|\\d++(?:\\.\\d*+)?)(?:[eE][-+]?\\d++)?");
  private static final Pattern STRAY_UNDERSCORE = Pattern.compile("(?<!\\d)_|_(?!\\d)");
  private static final Pattern WHOLE = Pattern.compile("[-+]?\\d{1,19}");

  /** A sign, a prefix and 64 binary digits. */
  private static final int LONGEST_INTEGER = 67;

  private Scalars() {}

  /** An infinity or NaN comes back as a double, which JSON cannot hold. */
  static JsonNode plain(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> NullNode.instance;
      case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" ->
          BooleanNode.TRUE;
      case "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" ->
          BooleanNode.FALSE;
      case ".nan", ".NaN", ".NAN" -> DoubleNode.valueOf(Double.NaN);
      case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" ->
          DoubleNode.valueOf(Double.POSITIVE_INFINITY);
      case "-.inf", "-.Inf", "-.INF" -> DoubleNode.valueOf(Double.NEGATIVE_INFINITY);
      default ->
          mayBeNumber(text)
              ? number(text.replace("_", "")).orElseGet(() -> TextNode.valueOf(text))
              : TextNode.valueOf(text);
    };
  }

  /** Underscores count for nothing, unless the text starts with a point. */
  private static boolean mayBeNumber(String text) {
    char first = text.charAt(0);
    return first == '.'
        ? !STRAY_UNDERSCORE.matcher(text).find()
        : "+-0123456789".indexOf(first) >= 0;
  }

  private static Optional<JsonNode> number(String text) {
    Matcher integer = INTEGER.matcher(text);
    if (text.length() <= LONGEST_INTEGER && integer.matches()) {
      int group = integer.group(2) != null ? 2 : integer.group(3) != null ? 3 : 4;
      int radix = group == 2 ? 16 : group == 3 ? 2 : 8;
      BigInteger value = new BigInteger(integer.group(1) + integer.group(group), radix);
      if (value.bitLength() <= Long.SIZE) {
        return decimal(value.toString());
      }
    }
    return DECIMAL.matcher(text).matches() ? decimal(text) : Optional.empty();
  }

  /** kubectl sends 2.0 as 2, and what 64 bits cannot hold as a double. Empty beyond that. */
  static Optional<JsonNode> decimal(String text) {
    if (WHOLE.matcher(text).matches() && new BigInteger(text).bitLength() < Long.SIZE) {
      return Optional.of(whole(Long.parseLong(text)));
    }
    double value = Double.parseDouble(text);
    if (Double.isInfinite(value)) {
      return Optional.empty();
    }
    boolean isWhole = value == Math.rint(value) && Math.abs(value) < 0x1p63;
    return Optional.of(isWhole ? whole((long) value) : DoubleNode.valueOf(value));
  }

  private static JsonNode whole(long value) {
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }
}
