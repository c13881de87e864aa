package io.podmuster.rules;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import java.util.Collection;
import java.util.List;

/**
 * Suggests near names within a budget, since every unknown name is compared with every known one.
 */
public final class Hints {
  private static final int MOST_HINTS = 16;
  private static final int MOST_NAMES = 500;

  private int given;

  private Hints() {}

  /** {@code Did you mean "x"? }, to put before a fix; empty if no name is near. */
  public static String didYouMean(Subject subject, String typed, Collection<String> names) {
    Hints hints = subject.derive(Hints.class, unused -> new Hints());
    return names.size() > MOST_NAMES || hints.given++ >= MOST_HINTS
        ? ""
        : NearNames.didYouMean(typed, names);
  }

  /** The same among the objects of a kind in the workload's namespace. */
  public static String didYouMean(Subject subject, String typed, Kind kind) {
    if (subject.derive(Hints.class, unused -> new Hints()).given >= MOST_HINTS) {
      return "";
    }
    List<Field> objects =
        subject.cluster().list(kind, subject.workload().namespace()).orElse(List.of());
    return didYouMean(subject, typed, objects.stream().map(Meta::name).toList());
  }
}
