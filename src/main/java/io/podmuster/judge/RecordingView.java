package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Names;
import io.podmuster.kube.Overview;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Notes what one judgement looks up, and so what it depends on. For one thread at a time. */
public final class RecordingView extends ForwardingView {
  /**
   * One object that was asked for, whether or not it was there.
   *
   * @param namespace empty for a cluster-scoped kind
   * @param name empty if the kind was listed
   */
  public record Read(Kind kind, String namespace, String name) {
    public Read {
      namespace = kind.namespaced() ? namespace : "";
    }
  }

  /** Reads are kept for as long as a workload waits, and one can name many thousands of objects. */
  private static final int MOST_OF_A_KIND = 8;

  private final Set<Read> reads = new HashSet<>();

  public RecordingView(ClusterView behind) {
    super(behind);
  }

  /** Many reads of one kind count as a list of it. */
  public Set<Read> reads() {
    Set<Read> few = new HashSet<>();
    reads.stream()
        .collect(Collectors.groupingBy(read -> new Read(read.kind(), read.namespace(), "")))
        .forEach((list, each) -> few.addAll(each.size() > MOST_OF_A_KIND ? List.of(list) : each));
    return Set.copyOf(few);
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    reads.add(new Read(kind, namespace, name.length() > Names.MAX_SUBDOMAIN ? "" : name));
    return behind.get(kind, namespace, name);
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    reads.add(new Read(kind, namespace, ""));
    return behind.list(kind, namespace);
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    reads.add(new Read(kind, namespace, ""));
    return behind.listBy(kind, namespace, key, value);
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    reads.add(new Read(overview.kind(), "", ""));
    return behind.overview(overview);
  }
}
