package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Those who follow one informer: its indexes and its listeners. */
final class Subscribers {
  private static final Logger LOG = Logger.getLogger(Subscribers.class);

  private final Kind kind;
  private final Map<Object, Index> indexes = new ConcurrentHashMap<>();
  private final List<Informer.Listener> listeners = new CopyOnWriteArrayList<>();

  Subscribers(Kind kind) {
    this.kind = kind;
  }

  Optional<Index> index(Object name) {
    return Optional.ofNullable(indexes.get(name));
  }

  Index addIndex(Object name, Function<Field, String> key, List<Field> present) {
    return indexes.computeIfAbsent(
        name,
        unused -> {
          Index index = new Index(key);
          present.forEach(object -> index.replace(Field.ABSENT, object));
          return index;
        });
  }

  Informer.Subscription subscribe(Informer.Listener listener, List<Field> present) {
    listeners.add(listener);
    present.forEach(object -> tell(listener, each -> each.changed(Field.ABSENT, object)));
    return () -> listeners.remove(listener);
  }

  /** For an object that is held. */
  void replaced(Field before, Field after) {
    indexes.values().forEach(index -> index.replace(before, after));
    announce(before, after);
  }

  /** For the listeners alone. */
  void announce(Field before, Field after) {
    if (before.isPresent() || after.isPresent()) {
      tellAll(listener -> listener.changed(before, after));
    }
  }

  void dropped(String namespace, Collection<Field> objects) {
    Set<Field> gone = Collections.newSetFromMap(new IdentityHashMap<>());
    gone.addAll(objects);
    indexes.values().forEach(index -> index.removeAll(gone));
    tellAll(listener -> listener.dropped(namespace));
  }

  void stateChanged() {
    tellAll(Informer.Listener::stateChanged);
  }

  private void tellAll(Consumer<Informer.Listener> news) {
    listeners.forEach(listener -> tell(listener, news));
  }

  private void tell(Informer.Listener listener, Consumer<Informer.Listener> news) {
    try {
      news.accept(listener);
    } catch (RuntimeException e) {
      LOG.errorf(e, "A listener for %s failed", kind.resource());
    }
  }
}
