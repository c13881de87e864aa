package io.podmuster.rules;

import io.podmuster.kube.Names;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a misspelt one was probably meant to be. */
public final class NearNames {
  private static final int MOST_EDITS = 2;

  private NearNames() {}

  /** {@code Did you mean "x"? }, to put before a fix; empty if no name is near. */
  public static String didYouMean(String typed, Collection<String> names) {
    return nearest(typed, names).map(name -> "Did you mean \"" + name + "\"? ").orElse("");
  }

  public static Optional<String> nearest(String typed, Collection<String> names) {
    if (typed.length() > Names.MAX_SUBDOMAIN) {
      return Optional.empty();
    }
    // In a short name, two edits make another word.
    int allowed = Math.min(MOST_EDITS, Math.max(1, typed.length() / 3));
    return names.stream()
        .filter(name -> !name.equals(typed) && Math.abs(name.length() - typed.length()) <= allowed)
        .filter(name -> edits(typed, name) <= allowed)
        .min(
            Comparator.<String>comparingInt(name -> edits(typed, name))
                .thenComparing(Comparator.naturalOrder()));
  }

  /** Insertions, deletions, changes and swaps of neighbours, whatever the case. */
  private static int edits(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
