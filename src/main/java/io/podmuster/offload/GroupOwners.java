package io.podmuster.offload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Membership;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The workloads that run the waiting pods of a group.
 *
 * @param byPod by pod UID, where the pod's owner references lead to its workload
 * @param doubt why an owner could not be read at all, as a clause
 * @param haveChanged whether a new look could find otherwise; it asks only the caches
 */
record GroupOwners(
    Map<String, Workload> byPod, Optional<String> doubt, BooleanSupplier haveChanged) {
  static final GroupOwners NONE = new GroupOwners(Map.of(), Optional.empty(), () -> false);

  /**
   * @param live is asked only what the context's cluster does not know
   */
  static GroupOwners of(List<Field> pods, Context cached, ClusterView live) {
    Fallback view = new Fallback(cached.cluster(), live);
    Map<List<Object>, Optional<Workload>> byController = new HashMap<>();
    Map<String, List<Workload>> byUid = new HashMap<>();
    Map<String, Workload> byPod = new HashMap<>();
    BooleanSupplier haveChanged = () -> false;
    boolean watchesOrphan = false;
    for (Field pod : pods) {
      Optional<Membership> found =
          cached.registry().membership(pod).filter(member -> !member.isBare());
      if (found.isEmpty()) {
        continue;
      }
      Membership member = found.get();
      List<Object> key = List.of(Meta.controller(pod).node(), member.shape(), member.workload());
      if (!byController.containsKey(key)) {
        BooleanSupplier watch = watch(pod, member, cached);
        Optional<Workload> owner =
            OwnerChain.of(pod, member, cached.with(view)).workloads().stream()
                .findFirst()
                .flatMap(
                    runner ->
                        byUid
                            .computeIfAbsent(
                                Meta.uid(runner),
                                unused -> cached.adapt(member.shape(), runner, Meta.namespace(pod)))
                            .stream()
                            .findFirst());
        // The group waits for a missing owner first, so that is the one to watch.
        if (byController.isEmpty() || (owner.isEmpty() && !watchesOrphan)) {
          haveChanged = watch;
          watchesOrphan = owner.isEmpty();
        }
        byController.put(key, owner);
      }
      Objects.requireNonNull(byController.get(key))
          .ifPresent(owner -> byPod.put(Meta.uid(pod), owner));
    }
    return new GroupOwners(byPod, watchesOrphan ? view.doubt : Optional.empty(), haveChanged);
  }

  private static BooleanSupplier watch(Field pod, Membership member, Context cached) {
    ObjectNode reference = Json.object();
    reference
        .putObject("metadata")
        .put("namespace", Meta.namespace(pod))
        .putArray("ownerReferences")
        .add(Meta.controller(pod).node());
    Supplier<String> version =
        () -> {
          OwnerChain lineage = OwnerChain.of(Field.of(reference), member, cached);
          return lineage.fault() + lineage.workloads().stream().map(Meta::resourceVersion).toList();
        };
    String seen = version.get();
    return () -> !version.get().equals(seen);
  }

  private static final class Fallback extends ForwardingView {
    private final ClusterView live;
    private Optional<String> doubt = Optional.empty();

    Fallback(ClusterView cached, ClusterView live) {
      super(cached);
      this.live = live;
    }

    @Override
    public Lookup get(Kind kind, String namespace, String name) {
      Lookup lookup = behind.get(kind, namespace, name);
      if (!(lookup instanceof Lookup.Unknown) || behind.serves(kind) == Served.NO) {
        return lookup;
      }
      Lookup read = live.get(kind, namespace, name);
      if (read instanceof Lookup.Unknown) {
        doubt = Optional.of(kind + " " + name + " cannot be read");
      }
      return read;
    }
  }
}
