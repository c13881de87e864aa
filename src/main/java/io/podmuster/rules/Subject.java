package io.podmuster.rules;

import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.settings.Settings;
import io.podmuster.workload.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A workload under judgement, with all that a rule may consult. */
public final class Subject {
  private final Workload workload;
  private final Optional<Workload> previous;
  private final ClusterView cluster;
  private final Settings settings;
  private final Map<Class<?>, Object> derived = new HashMap<>();

  public Subject(
      Workload workload, Optional<Workload> previous, ClusterView cluster, Settings settings) {
    this.workload = workload;
    this.previous = previous;
    this.cluster = cluster;
    this.settings = settings;
  }

  public Workload workload() {
    return workload;
  }

  /**
   * The workload before this update. Only rules about a change need it: old findings are dropped
   * anyway.
   */
  public Optional<Workload> previous() {
    return previous;
  }

  public ClusterView cluster() {
    return cluster;
  }

  public Settings settings() {
    return settings;
  }

  /** Another object, from the workload's namespace unless its kind is cluster-scoped. */
  public Lookup lookup(Kind kind, String name) {
    return cluster.get(kind, workload.namespace(), name);
  }

  /** An analysis that several rules share, made once for each subject. */
  public <T> T derive(Class<T> type, Function<Subject, T> analysis) {
    Object known = derived.get(type);
    if (known == null) {
      known = analysis.apply(this);
      derived.put(type, known);
    }
    return type.cast(known);
  }
}
