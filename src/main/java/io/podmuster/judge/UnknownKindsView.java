package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.DryRun;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Overview;
import io.podmuster.model.Context;
import io.podmuster.model.Integration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a command sees. It notes the kinds of which the view behind it, which never changes, knows
 * nothing.
 */
final class UnknownKindsView extends ForwardingView {
  private record Grouping(Kind kind, String namespace, Function<Field, String> key) {}

  private final Set<Kind> unknown = new HashSet<>();

  private final List<Kind> dispensable;
  private final @Nullable DryRun dryRun;
  private final Map<Grouping, Optional<Map<String, List<Field>>>> indexes = new HashMap<>();

  private final IdentityHashMap<List<Field>, Map<Class<?>, Object>> derived =
      new IdentityHashMap<>();

  UnknownKindsView(Context context, @Nullable DryRun dryRun) {
    super(context.cluster());
    this.dispensable =
        Lists.map(
            context.registry().all(Integration.Dispensable.class), Integration.Dispensable::kind);
    this.dryRun = dryRun;
  }

  Set<Kind> take() {
    Set<Kind> taken = Set.copyOf(unknown);
    unknown.clear();
    return taken;
  }

  private <T> T answer(Kind kind, T answer, boolean isUnknown) {
    if (isUnknown && !dispensable.contains(kind)) {
      unknown.add(kind);
    }
    return answer;
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    Lookup lookup = behind.get(kind, namespace, name);
    return answer(kind, lookup, lookup instanceof Lookup.Unknown);
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    Optional<List<Field>> objects = behind.list(kind, namespace);
    return answer(kind, objects, objects.isEmpty());
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    Optional<Map<String, List<Field>>> index =
        indexes.computeIfAbsent(
            new Grouping(kind, namespace, key),
            unused ->
                behind
                    .list(kind, namespace)
                    .map(objects -> objects.stream().collect(Collectors.groupingBy(key))));
    return answer(kind, index.orElse(Map.of()).getOrDefault(value, List.of()), index.isEmpty());
  }

  @Override
  public <T> T derive(List<Field> objects, Class<T> type, Function<List<Field>, T> analysis) {
    return type.cast(
        derived
            .computeIfAbsent(objects, unused -> new HashMap<>())
            .computeIfAbsent(type, unused -> analysis.apply(objects)));
  }

  @Override
  public Optional<DryRun> dryRun() {
    return Optional.ofNullable(dryRun);
  }

  @Override
  public Served serves(Kind kind) {
    Served served = behind.serves(kind);
    return answer(kind, served, served == Served.UNKNOWN && behind.list(kind, "").isEmpty());
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    Optional<Overview.Seen<T>> seen = behind.overview(overview);
    return answer(overview.kind(), seen, seen.isEmpty());
  }
}
