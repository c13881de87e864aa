package io.podmuster.cli;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.LiveView;
import io.podmuster.cluster.Selection;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Registry;
import io.podmuster.text.Plural;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/** Tells what lifting the gate does not mend, and what goes when Podmuster goes. */
final class ReleaseReport {
  private final Cluster cluster;
  private final LiveView live;
  private final Context context;
  private final Registry registry;
  private final PrintWriter err;

  ReleaseReport(Cluster cluster, Context context, PrintWriter err) {
    this.cluster = cluster;
    this.live = new LiveView(cluster);
    this.context = context.with(live);
    this.registry = context.registry();
    this.err = err;
  }

  /**
   * @param waiting Podmuster's pods that have no node
   */
  void print(String namespace, List<Field> waiting, PrintWriter out) {
    section(out, "These stay stuck:", byWorkload(waiting, this::obstacle));
    for (GangScheduler provider : registry.schedulers().providers()) {
      provider
          .pitfalls()
          .droppedField()
          .ifPresent(
              field ->
                  section(
                      out,
                      "These start one by one, because the API server dropped their "
                          + field.name()
                          + ":",
                      byWorkload(waiting, pod -> provider.droppedFrom(pod).map(unused -> ""))));
    }
    section(
        out,
        "Without Podmuster, these lose their gang; their new pods are scheduled one by one:",
        gangs(namespace));
    live.failures().forEach(this::incomplete);
  }

  /** One line for the pods of a workload that have the same remark; none for those without. */
  private Collection<String> byWorkload(
      List<Field> waiting, Function<Field, Optional<String>> remark) {
    record Cause(String workload, String what) {}
    Map<Cause, Integer> pods = new HashMap<>();
    for (Field pod : waiting) {
      if (!Meta.isTerminating(pod) && !Pods.isFinished(pod)) {
        remark
            .apply(pod)
            .ifPresent(what -> pods.merge(new Cause(workloadOf(pod), what), 1, Integer::sum));
      }
    }
    SortedSet<String> lines = new TreeSet<>();
    pods.forEach(
        (cause, count) ->
            lines.add(
                "%s: %s %s"
                    .formatted(cause.workload(), Plural.of(count, "pod"), cause.what())
                    .strip()));
    return lines;
  }

  private Optional<String> obstacle(Field pod) {
    if (Pods.hasGate(pod, Keys.OFFLOAD_GATE)) {
      return Optional.of(
          "behind "
              + Keys.OFFLOAD_GATE
              + ", which is never lifted; its job may be running remotely");
    }
    return GroupKey.namedBy(pod, registry)
        // An API server without the native API drops the field, and then the pod names nothing.
        .filter(key -> key.provider().groupNameOn(pod).is(key.name()))
        .flatMap(key -> flaw(key).map(flaw -> "waiting for " + key.describe() + ", " + flaw));
  }

  private Optional<String> flaw(GroupKey key) {
    Lookup group = live.get(key.kind(), key.namespace(), key.name());
    if (group.isAbsent() || live.serves(key.kind()) == ClusterView.Served.NO) {
      return Optional.of("which does not exist; create it, or delete the pods");
    }
    return group.found().filter(Meta::isTerminating).map(unused -> "which is being deleted");
  }

  private String workloadOf(Field pod) {
    Field top =
        registry
            .membership(pod)
            .map(member -> OwnerChain.of(pod, member, context).top())
            .orElse(Field.ABSENT);
    return describe(top.or(pod));
  }

  private Collection<String> gangs(String namespace) {
    SortedSet<String> lines = new TreeSet<>();
    for (Kind kind : registry.judged()) {
      try {
        if (!kind.equals(Kinds.POD) && kind.namespaced() && cluster.version(kind).isPresent()) {
          cluster.forEach(
              Selection.of(kind).in(namespace),
              object -> {
                if (!registry.isChildOfJudged(object) && hasGang(kind, object)) {
                  lines.add(describe(object));
                }
              });
        }
      } catch (ApiException e) {
        incomplete(kind.resource(), String.valueOf(e.getMessage()));
      }
    }
    return lines;
  }

  private boolean hasGang(Kind kind, Field object) {
    return context.adapt(kind, object, Meta.namespace(object)).stream()
        .flatMap(workload -> workload.members().stream())
        .anyMatch(set -> Level.of(set.template()).orElse(Level.EXISTING) != Level.EXISTING);
  }

  private void incomplete(String resource, String why) {
    err.println(
        "podmuster: the lists may be incomplete, as " + resource + " cannot be read: " + why);
  }

  private static String describe(Field object) {
    return object.get("kind").text() + " " + Meta.namespace(object) + "/" + Meta.name(object);
  }

  private static void section(PrintWriter out, String heading, Collection<String> lines) {
    if (!lines.isEmpty()) {
      out.println();
      out.println(heading);
      lines.forEach(line -> out.println("  " + line));
    }
  }
}
