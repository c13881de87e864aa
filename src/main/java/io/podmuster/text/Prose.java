package io.podmuster.text;

import java.util.List;

/** Joins words into a sentence. */
public final class Prose {
  private static final int MOST_LISTED = 5;

  private Prose() {}

  /** "a", "a and b", "a, b and c". A long list ends with the number of the rest. */
  public static String list(List<String> items) {
    if (items.size() > MOST_LISTED) {
      int shown = MOST_LISTED - 1;
      return String.join(", ", items.subList(0, shown))
          + " and "
          + (items.size() - shown)
          + " more";
    }
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }
}
