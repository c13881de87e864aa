package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import java.util.Locale;
import java.util.Optional;

/** The value of the {@code podmuster.io/gang} label: which pods form a gang. */
public enum Level {
  WORKLOAD,
  REPLICA,
  ROLE,
  /** The pod names a PodGroup that someone else makes; Podmuster only holds it. */
  EXISTING;

  /**
   * The value by which a template stays out of its namespace's default. Otherwise it means the same
   * as no label.
   */
  public static final String NONE = "none";

  private static final Level[] ALL = values();

  private final String label = name().toLowerCase(Locale.ROOT);

  /**
   * The level that a pod or template asks for; empty without the label, or with an unknown value.
   */
  public static Optional<Level> of(Field pod) {
    return named(pod.label(Keys.GANG));
  }

  /** Whether a pod or template has the label, with any value but {@link #NONE}. */
  public static boolean isAskedBy(Field pod) {
    Field value = pod.label(Keys.GANG);
    return value.isPresent() && !value.is(NONE);
  }

  public static Optional<Level> named(Field value) {
    for (Level level : ALL) {
      if (value.is(level.label)) {
        return Optional.of(level);
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return label;
  }
}
