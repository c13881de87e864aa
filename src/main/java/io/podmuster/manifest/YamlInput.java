package io.podmuster.manifest;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds SnakeYAML's scanner from a text in memory. Its own reader takes quadratic time on a long
 * line, cannot start again after an error, and refuses tabs between tokens, which kubectl takes.
 */
final class YamlInput extends StreamReader {
  private static final int[] NO_SNIPPET = {};
  private static final int NO_TABS = Integer.MAX_VALUE;

  private final String text;

  /** The text as the scanner sees it: only tabs that indent are still tabs. */
  private final char[] seen;

  private int offset;
  private int line;
  private int column;
  private int openBrackets;

  YamlInput(String text) {
    super("");
    this.text = text;
    this.seen = text.toCharArray();
    int lineStart = 0;
    int tabsFrom = NO_TABS;
    while (lineStart < seen.length) {
      int lineEnd = text.indexOf('\n', lineStart);
      lineEnd = lineEnd < 0 ? seen.length : lineEnd;
      if (blankTabs(lineStart, lineEnd, tabsFrom)) {
        tabsFrom = tabColumnAfter(new String(seen, lineStart, lineEnd - lineStart), tabsFrom);
      }
      lineStart = lineEnd + 1;
    }
  }

  /** Turns a line's tabs into spaces unless they indent. True if the line is not blank. */
  private boolean blankTabs(int start, int end, int tabsFrom) {
    boolean indenting = true;
    for (int i = start; i < end; i++) {
      if (seen[i] != '\t') {
        indenting &= seen[i] == ' ';
      } else if (!indenting || i - start >= tabsFrom) {
        seen[i] = ' ';
      }
    }
    return !indenting;
  }

  /**
   * An unquoted value may go on in the lines below, and there kubectl takes tabs to the right of
   * the value's key or dash. After anything else it takes none.
   */
  private static int tabColumnAfter(String line, int before) {
    int start = 0;
    int dash = -1;
    for (; line.startsWith(" ", start) || line.startsWith("- ", start); start++) {
      dash = line.charAt(start) == '-' ? start : dash;
    }
    int colon = line.indexOf(": ", start);
    String value = line.substring(colon < 0 ? start : colon + 1).strip();
    if (value.isEmpty()
        || value.endsWith(":")
        || line.contains(" #")
        || line.startsWith("#")
        || "\"'[{|>*&!".indexOf(value.charAt(0)) >= 0) {
      return NO_TABS;
    }
    return colon >= 0 ? start + 1 : dash >= 0 ? dash + 1 : Math.min(before, Math.max(1, start));
  }

  void restartAt(int lineStart) {
    offset = lineStart;
    openBrackets = 0;
    column = 0;
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    int at = offset + ahead;
    if (at >= seen.length) {
      return '\0';
    }
    char c = seen[at];
    if (c < ' ' ? c != '\n' && c != '\t' : c >= 0x7F && c < 0xA0 && c != 0x85) {
      throw new UnreadableDocumentException(
          at, "YAML allows no control character, and this is U+%04X.".formatted((int) c));
    }
    return c == '\t' && openBrackets > 0 ? ' ' : c;
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int length) {
    for (int end = Math.min(offset + length, seen.length); offset < end; offset++) {
      char c = seen[offset];
      // The scanner steps over a bracket only if it is a token, and takes other text as a prefix.
      if (c == '[' || c == '{') {
        openBrackets++;
      } else if (c == ']' || c == '}') {
        openBrackets--;
      }
      if (c == '\n' || c == '\u0085' || c == '\u2028' || c == '\u2029') {
        line++;
        column = 0;
      } else {
        column++;
      }
    }
  }

  @Override
  public String prefix(int length) {
    return text.substring(offset, Math.min(offset + length, seen.length));
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    offset += prefix.length();
    column += prefix.length();
    return prefix;
  }

  @Override
  public Mark getMark() {
    return new Mark("", offset, line, column, NO_SNIPPET, 0);
  }

  @Override
  public int getIndex() {
    return offset;
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }
}
