package io.podmuster.judge;

import io.podmuster.json.Extent;
import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.DryRun;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Overview;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The cluster as one judgement sees it. The view behind is asked once for each object, and off the
 * budget, so that neither its caches nor the size of the cluster decide a verdict.
 */
public final class MeteredView extends ForwardingView {
  private static final int STEPS_PER_LOOKUP = 4;

  /** Enough to read a ClusterQueue's quota for some fifty pairs of flavor and resource. */
  private static final int STEPS_PER_SHARED_OBJECT = 2000;

  /** A tenant can store a thousand large objects, and name them all in one small workload. */
  private static final long MOST_BYTES_LOOKED_UP = 1 << 20;

  private record Scope(Kind kind, String namespace) {}

  private final Map<Scope, Map<String, Lookup>> objects = new HashMap<>();
  private final Map<Scope, Optional<List<Field>>> lists = new HashMap<>();
  private long bytesLookedUp;

  public MeteredView(ClusterView behind) {
    super(behind);
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    Work.spend(STEPS_PER_LOOKUP);
    return objects
        .computeIfAbsent(new Scope(kind, namespace), unused -> new HashMap<>())
        .computeIfAbsent(name, unused -> Work.uncounted(() -> lookUp(kind, namespace, name)));
  }

  private Lookup lookUp(Kind kind, String namespace, String name) {
    if (!kind.namespaced()) {
      return behind.get(kind, namespace, name);
    }
    if (bytesLookedUp > MOST_BYTES_LOOKED_UP) {
      return new Lookup.Unknown("the workload refers to more than one review may read");
    }
    Lookup lookup = behind.get(kind, namespace, name);
    bytesLookedUp += lookup.found().map(object -> Extent.of(object.node()).bytes()).orElse(0L);
    return lookup;
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    return lists.computeIfAbsent(
        new Scope(kind, kind.namespaced() ? namespace : ""),
        unused -> {
          Optional<List<Field>> listed = Work.uncounted(() -> behind.list(kind, namespace));
          if (!kind.namespaced()) {
            Work.allow((long) STEPS_PER_SHARED_OBJECT * listed.map(List::size).orElse(0));
          }
          return listed;
        });
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    return Work.uncounted(() -> behind.listBy(kind, namespace, key, value));
  }

  @Override
  public <T> T derive(List<Field> listed, Class<T> type, Function<List<Field>, T> analysis) {
    return Work.uncounted(() -> behind.derive(listed, type, analysis));
  }

  @Override
  public Optional<DryRun> dryRun() {
    return behind
        .dryRun()
        .map(
            real ->
                (namespace, template) -> Work.uncounted(() -> real.refusals(namespace, template)));
  }

  @Override
  public Served serves(Kind kind) {
    return Work.uncounted(() -> behind.serves(kind));
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return Work.uncounted(() -> behind.servedVersion(kind));
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return Work.uncounted(() -> behind.overview(overview));
  }
}
