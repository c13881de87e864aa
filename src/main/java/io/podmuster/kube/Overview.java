package io.podmuster.kube;

import io.podmuster.json.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An analysis of every object of a kind, in all namespaces, that is too costly to repeat for each
 * review. A view makes it once, or whenever the objects have changed.
 */
public record Overview<T>(Kind kind, Class<T> type, Function<List<Field>, T> analysis) {
  /**
   * @param current false if an object has changed since
   */
  public record Seen<T>(T value, boolean current) {}

  /** The overviews of a view whose objects never change. */
  public static final class Memo {
    private final Map<Overview<?>, Optional<?>> made = new ConcurrentHashMap<>();

    public <T> Optional<Seen<T>> get(
        Overview<T> overview, Supplier<Optional<List<Field>>> objects) {
      return made.computeIfAbsent(overview, unused -> objects.get().map(overview.analysis()))
          .map(value -> new Seen<>(overview.type().cast(value), true));
    }
  }
}
