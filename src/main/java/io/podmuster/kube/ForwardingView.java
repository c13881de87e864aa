package io.podmuster.kube;

import io.podmuster.json.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The base of a view that wraps another. A wrapper that implements {@link ClusterView} itself
 * inherits its defaults, and so hides the indexes and the knowledge of the view behind it.
 */
public abstract class ForwardingView implements ClusterView {
  protected final ClusterView behind;

  protected ForwardingView(ClusterView behind) {
    this.behind = behind;
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    return behind.get(kind, namespace, name);
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    return behind.list(kind, namespace);
  }

  /** Does not call {@link #list}, so override both or neither. */
  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    return behind.listBy(kind, namespace, key, value);
  }

  @Override
  public <T> T derive(List<Field> objects, Class<T> type, Function<List<Field>, T> analysis) {
    return behind.derive(objects, type, analysis);
  }

  @Override
  public Optional<DryRun> dryRun() {
    return behind.dryRun();
  }

  @Override
  public Served serves(Kind kind) {
    return behind.serves(kind);
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return behind.servedVersion(kind);
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return behind.overview(overview);
  }
}
