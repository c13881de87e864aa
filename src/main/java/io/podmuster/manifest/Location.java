package io.podmuster.manifest;

/** A stretch of an input. Lines and columns count from 1, and columns in UTF-16 code units. */
public record Location(SourceText source, int start, int end) {
  public Location {
    start = Math.max(0, Math.min(start, source.text().length()));
    end = Math.max(start, Math.min(end, source.text().length()));
  }

  /** For what concerns an input as a whole. */
  public static Location startOf(String file) {
    return new Location(SourceText.of(file, ""), 0, 0);
  }

  /** A place that a repository has: for rendered text, the start of the file that it came from. */
  public Location inRepository() {
    return file().endsWith(SourceText.RENDERED)
        ? startOf(file().substring(0, file().length() - SourceText.RENDERED.length()))
        : this;
  }

  public String file() {
    return source.name();
  }

  public int line() {
    return source.lineOf(start);
  }

  public int column() {
    return start - source.startOf(line()) + 1;
  }

  /** The part of the stretch that lies on its first line. */
  public String text() {
    return source.text().substring(start, Math.min(end, source.endOf(line())));
  }

  /** What stands before the stretch on its line, or the end of that. */
  public String before(int most) {
    return source.text().substring(Math.max(source.startOf(line()), start - most), start);
  }

  /** The line from the start of the stretch on, or the beginning of that. */
  public String onwards(int most) {
    return source.text().substring(start, Math.min(source.endOf(line()), start + most));
  }

  @Override
  public String toString() {
    return file() + ":" + line() + ":" + column();
  }
}
