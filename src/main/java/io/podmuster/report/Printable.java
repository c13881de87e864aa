package io.podmuster.report;

/** Makes text from a user's file harmless to a terminal, a log and an XML parser. */
public final class Printable {
  private Printable() {}

  /**
   * Spells out line breaks, control codes and invisible characters, such as those that reorder
   * text.
   */
  public static String of(String text) {
    if (text.codePoints().noneMatch(Printable::isUnsafe)) {
      return text;
    }
    StringBuilder safe = new StringBuilder();
    text.codePoints().forEach(c -> safe.append(isUnsafe(c) ? spelt(c) : Character.toString(c)));
    return safe.toString();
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
