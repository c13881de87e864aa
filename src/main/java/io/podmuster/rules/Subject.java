package io.podmuster.rules;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.model.Workload;
import io.podmuster.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A workload under judgement, with all that a rule may consult. */
public final class Subject {
  private final Workload workload;
  private final Optional<Workload> previous;
  private final Context context;
  private final Map<Class<?>, Object> derived = new HashMap<>();

  public Subject(Workload workload, Optional<Workload> previous, Context context) {
    this.workload = workload;
    this.previous = previous;
    this.context = context;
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

  public Context context() {
    return context;
  }

  public Registry registry() {
    return context.registry();
  }

  public ClusterView cluster() {
    return context.cluster();
  }

  public Settings settings() {
    return context.settings();
  }

  /** Another object, from the workload's namespace unless its kind is cluster-scoped. */
  public Lookup lookup(Kind kind, String name) {
    Optional<Field> component = workload.component(kind, name);
    return component.isPresent()
        ? new Lookup.Found(component.get())
        : cluster().get(kind, workload.namespace(), name);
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
