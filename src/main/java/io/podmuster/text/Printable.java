package io.podmuster.text;

import java.util.regex.Pattern;

/** Makes text that someone else wrote harmless to the terminal, log or parser that gets it. */
public final class Printable {
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}]+");

  private Printable() {}

  /**
   * Spells out line breaks, control codes and invisible characters, such as those that reorder
   * text. For a user's own file, in which they must be able to find the character.
   */
  public static String of(String text) {
    if (text.codePoints().noneMatch(Printable::isUnsafe)) {
      return text;
    }
    StringBuilder safe = new StringBuilder();
    text.codePoints().forEach(c -> safe.append(isUnsafe(c) ? spelt(c) : Character.toString(c)));
    return safe.toString();
  }

  /** Puts one space for each run of control codes and invisible characters. For quoted prose. */
  public static String flattened(String text) {
    return INVISIBLE.matcher(text).replaceAll(" ");
  }

  /**
   * At most {@code limit} code points, safe for an admission warning or a log line. The API server
   * drops a warning that holds a control character or half a surrogate pair.
   */
  public static String clipped(String text, int limit) {
    StringBuilder safe = new StringBuilder();
    text.codePoints().limit(limit).forEach(c -> safe.appendCodePoint(spoilsWarning(c) ? ' ' : c));
    return safe.length() < text.length() ? safe.append("...").toString() : safe.toString();
  }

  private static boolean spoilsWarning(int c) {
    return Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE;
  }

  private static String spelt(int c) {
    return switch (c) {
      case '\n' -> "\\n";
      case '\t' -> "\\t";
      default -> "\\u%04x".formatted(c);
    };
  }

  private static boolean isUnsafe(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      default -> c == 0xFFFE || c == 0xFFFF;
    };
  }
}
