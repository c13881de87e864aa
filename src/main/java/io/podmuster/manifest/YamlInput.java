package io.podmuster.manifest;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds SnakeYAML's scanner from a text in memory. Its own reader takes quadratic time on a long
 * line, cannot start again after an error, and refuses tabs between tokens, which kubectl takes.
 */
final class YamlInput extends StreamReader {
  private static final int[] NO_SNIPPET = {};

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
    boolean indenting = true;
    for (int i = 0; i < seen.length; i++) {
      if (seen[i] == '\t') {
        seen[i] = indenting ? '\t' : ' ';
      } else if (seen[i] != ' ') {
        indenting = seen[i] == '\n';
      }
    }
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
      throw new Unreadable(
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
