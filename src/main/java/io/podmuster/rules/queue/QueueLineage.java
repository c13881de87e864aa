package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A scheduler's queue and those above it, in a tree whose queues each name their parent.
 *
 * @param queues the queue itself, then its ancestors as far as they are known
 * @param missing the name at which that walk ended because there is no such queue
 */
public record QueueLineage(List<Field> queues, Optional<String> missing) {
  /** Deeper than any real tree, which also ends a cycle. */
  private static final int MOST_LEVELS = 16;

  /**
   * @param parent gives a queue's parent, or "" for none
   */
  public static QueueLineage of(
      String name, Kind kind, Function<Field, String> parent, Subject subject) {
    List<Field> queues = new ArrayList<>();
    String next = name;
    while (!next.isEmpty() && queues.size() < MOST_LEVELS) {
      Lookup lookup = subject.lookup(kind, next);
      Field queue = lookup.found().orElse(null);
      if (queue == null) {
        return new QueueLineage(queues, lookup.isAbsent() ? Optional.of(next) : Optional.empty());
      }
      queues.add(queue);
      next = parent.apply(queue);
    }
    return new QueueLineage(queues, Optional.empty());
  }

  /**
   * The names of a queue's children, sorted.
   *
   * @param parent a constant, since the view may keep an index for it
   */
  public static List<String> childrenOf(
      String name, Kind kind, Function<Field, String> parent, Subject subject) {
    return subject.cluster().listBy(kind, "", parent, name).stream()
        .map(Meta::name)
        .sorted()
        .toList();
  }
}
