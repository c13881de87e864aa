package io.podmuster.rules;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a misspelt one was probably meant to be. */
public final class NearNames {
  private static final int MOST_EDITS = 2;

  private NearNames() {}

  /**
   * {@code Did you mean "x"? }, to put before a fix; empty if no name is near, or once the review's
   * budget for hints is spent.
   */
  public static String didYouMean(String typed, Collection<String> names) {
    return Work.attempt(Work.Share.HINTS, () -> hint(typed, names), "");
  }

  /** The same among the objects of a kind in the workload's namespace. */
  public static String didYouMean(String typed, Kind kind, Subject subject) {
    return Work.attempt(
        Work.Share.HINTS,
        () -> {
          List<Field> objects =
              subject.cluster().list(kind, subject.workload().namespace()).orElse(List.of());
          return hint(typed, Lists.map(objects, Meta::name));
        },
        "");
  }

  private static String hint(String typed, Collection<String> names) {
    return nearest(typed, names).map(name -> "Did you mean \"" + name + "\"? ").orElse("");
  }

  public static Optional<String> nearest(String typed, Collection<String> names) {
    if (typed.length() > Names.MAX_SUBDOMAIN) {
      return Optional.empty();
    }
    // In a short name, two edits make another word.
    int fewest = Math.min(MOST_EDITS, Math.max(1, typed.length() / 3));
    String lower = typed.toLowerCase(Locale.ROOT);
    String nearest = null;
    Work.spend(names.size());
    for (String name : names) {
      if (name.equals(typed) || Math.abs(name.length() - typed.length()) > fewest) {
        continue;
      }
      Work.spend(8 + name.length() / 2);
      int edits = edits(lower, 0, name.toLowerCase(Locale.ROOT), 0, fewest);
      if (edits < fewest || (edits == fewest && (nearest == null || name.compareTo(nearest) < 0))) {
        fewest = edits;
        nearest = name;
      }
    }
    return Optional.ofNullable(nearest);
  }

  /**
   * The insertions, deletions, changes and swaps of neighbours between the rests of two names, or
   * any number above {@code most} if it takes more. For a fixed {@code most} the time is linear.
   */
  private static int edits(String a, int fromA, String b, int fromB, int most) {
    int i = fromA;
    int j = fromB;
    while (i < a.length() && j < b.length() && a.charAt(i) == b.charAt(j)) {
      i++;
      j++;
    }
    if (i == a.length() || j == b.length()) {
      return a.length() - i + b.length() - j;
    }
    if (most == 0) {
      return 1;
    }
    int rest =
        Math.min(
            edits(a, i + 1, b, j + 1, most - 1),
            Math.min(edits(a, i + 1, b, j, most - 1), edits(a, i, b, j + 1, most - 1)));
    boolean swapped =
        i + 1 < a.length()
            && j + 1 < b.length()
            && a.charAt(i) == b.charAt(j + 1)
            && a.charAt(i + 1) == b.charAt(j);
    return 1 + (swapped ? Math.min(rest, edits(a, i + 2, b, j + 2, most - 1)) : rest);
  }
}
