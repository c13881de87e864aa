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

  private static final Level[] ALL = values();

  private final String label = name().toLowerCase(Locale.ROOT);

  /**
   * The level that a pod or template asks for; empty without the label, or with an unknown value.
   */
  public static Optional<Level> of(Field pod) {
    Field value = pod.label(Keys.GANG);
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
