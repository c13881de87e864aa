package io.podmuster.manifest;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The text of one input, with LF line ends and no byte order mark. Offsets count its chars. */
public final class SourceText {
  public static final String STANDARD_INPUT = "<stdin>";

  static final String RENDERED = " (rendered)";

  private final String name;
  private final String text;
  private int @Nullable [] lineStarts;

  private int @Nullable [] separators;

  private SourceText(String name, String text) {
    this.name = name;
    this.text = text;
  }

  public static SourceText of(String name, String text) {
    // Files that were joined with cat have a byte order mark at the start of each part.
    String plain = text.replace("\r\n", "\n").replace('\r', '\n').replace("\n\uFEFF", "\n");
    return new SourceText(name, plain.startsWith("\uFEFF") ? plain.substring(1) : plain);
  }

  /** Decodes UTF-8, UTF-16 or UTF-32. A byte that fits none reads as U+FFFD, as in kubectl. */
  public static SourceText decode(String name, byte[] bytes) {
    return of(name, new String(bytes, encodingOf(bytes)));
  }

  /** A file starts with a byte order mark or an ASCII character, so its first bytes tell. */
  private static Charset encodingOf(byte[] bytes) {
    if (bytes.length < 2) {
      return StandardCharsets.UTF_8;
    }
    if (bytes.length >= 4 && bytes[0] == 0 && bytes[1] == 0) {
      return Charset.forName("UTF-32BE");
    }
    if (bytes.length >= 4 && bytes[2] == 0 && bytes[3] == 0) {
      return Charset.forName("UTF-32LE");
    }
    if (bytes[0] == 0 || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF)) {
      return StandardCharsets.UTF_16BE;
    }
    if (bytes[1] == 0 || (bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE)) {
      return StandardCharsets.UTF_16LE;
    }
    return StandardCharsets.UTF_8;
  }

  /** The output of the chart or kustomization of this name, whose lines are not that file's. */
  public SourceText asRendered() {
    return new SourceText(name + RENDERED, text);
  }

  public String name() {
    return name;
  }

  public String text() {
    return text;
  }

  /** The line, counted from 1, that holds an offset. */
  int lineOf(int offset) {
    int found = Arrays.binarySearch(lineStarts(), offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** What lies between the document separators around an offset. */
  Location sectionAround(int offset) {
    if (separators == null) {
      separators =
          IntStream.of(lineStarts())
              .filter(start -> text.startsWith("---", start))
              .map(this::withCommentsAbove)
              .toArray();
    }
    int found = Arrays.binarySearch(separators, offset);
    int next = found >= 0 ? found + 1 : -found - 1;
    return new Location(
        this,
        next == 0 ? 0 : separators[next - 1],
        next < separators.length ? separators[next] : text.length());
  }

  /** Comments directly above a separator are about what follows it. So are all that open a file. */
  private int withCommentsAbove(int separator) {
    int line = lineOf(separator);
    int first = line;
    while (first > 1
        && (text.startsWith("#", startOf(first - 1)) || startOf(first - 1) == endOf(first - 1))) {
      first--;
    }
    while (first > 1 && line > first && text.startsWith("#", startOf(line - 1))) {
      line--;
    }
    return startOf(first == 1 ? 1 : line);
  }

  int startOf(int line) {
    return lineStarts()[line - 1];
  }

  int endOf(int line) {
    return line < lineStarts().length ? lineStarts()[line] - 1 : text.length();
  }

  private int[] lineStarts() {
    if (lineStarts == null) {
      lineStarts =
          IntStream.rangeClosed(0, text.length())
              .filter(at -> at == 0 || text.charAt(at - 1) == '\n')
              .toArray();
    }
    return lineStarts;
  }
}
