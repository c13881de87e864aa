package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The controllers above a pod, up to the top workload, each found by name and checked by UID.
 *
 * @param links what stands between the pod and its workload, such as a ReplicaSet
 * @param workloads the object that runs the pod, then the workload that controls it
 * @param fault why the pod belongs to no workload, as a clause; empty if it does
 * @param unread whether the fault is only that an owner cannot be read
 */
public record OwnerChain(List<Field> links, List<Field> workloads, String fault, boolean unread) {
  private static final OwnerChain OWNERLESS = new OwnerChain(List.of(), List.of(), "", false);

  /** Above any real chain of owners, which can also form a cycle. */
  private static final int DEEPEST = 8;

  public OwnerChain {
    links = List.copyOf(links);
    workloads = List.copyOf(workloads);
  }

  /** The object, then each controller above it that can be found, of whatever workload. */
  public static List<Field> above(
      Field object, String namespace, Context context, Predicate<Kind> followed) {
    List<Field> found = new ArrayList<>();
    Optional<Field> next = Optional.of(object);
    while (next.isPresent() && found.size() < DEEPEST) {
      found.add(next.get());
      Field reference = Meta.controller(next.get());
      next =
          context
              .registry()
              .kindOf(reference)
              .filter(followed)
              .flatMap(kind -> find(reference, namespace, context));
    }
    return found;
  }

  /** The object that an owner reference means, if it can be read. */
  public static Optional<Field> find(Field reference, String namespace, Context context) {
    return context
        .registry()
        .kindOf(reference)
        .map(kind -> step(kind, reference, namespace, context.cluster()).runner())
        .filter(Field::isPresent);
  }

  /** The chain that must lead from a pod to the workload that it claims. */
  public static OwnerChain of(Field pod, Membership member, Context context) {
    if (member.isBare()) {
      return OWNERLESS;
    }
    WorkloadKind claimed = member.kind();
    Kind shape = claimed.api();
    ClusterView cluster = context.cluster();
    String namespace = Meta.namespace(pod);
    String title = shape + " " + member.workload();
    List<Kind> between = context.registry().below(claimed);
    // Spares a lookup of each worker's leader while a deleted workload is being taken apart.
    if (between.contains(Kinds.POD)
        && cluster.get(shape, namespace, member.workload()).isAbsent()) {
      return broken(title + " does not exist");
    }
    boolean guessed = claimed.has(Trait.NAMED_THROUGH_REPLICA_SET);
    List<Field> links = new ArrayList<>();
    Field reference = claimed.ownerOf(pod);
    while (!shape.describes(reference)) {
      Kind kind = among(between, reference);
      if (kind == null || links.size() == DEEPEST) {
        return broken("its controllers do not lead to " + title);
      }
      OwnerChain step = liveStep(kind, reference, namespace, cluster);
      if (!step.isSound()) {
        return step;
      }
      reference = claimed.ownerOf(step.runner());
      if (guessed && !shape.describes(reference)) {
        return step;
      }
      links.add(step.runner());
    }
    if (!guessed && !reference.get("name").is(member.workload())) {
      return broken("its controllers do not lead to " + title);
    }
    OwnerChain runner = liveStep(shape, reference, namespace, cluster);
    return runner.isSound() ? withParent(links, runner.runner(), shape, context) : runner;
  }

  private static OwnerChain withParent(
      List<Field> links, Field runner, Kind shape, Context context) {
    Field reference = Meta.controller(runner);
    Kind kind = reference.isAbsent() ? null : among(context.registry().parentsOf(shape), reference);
    String namespace = Meta.namespace(runner);
    if (kind == null || isOutOfReach(kind, reference, namespace, context.cluster())) {
      return new OwnerChain(links, List.of(runner), "", false);
    }
    OwnerChain parent = liveStep(kind, reference, namespace, context.cluster());
    return parent.isSound()
        ? new OwnerChain(links, List.of(runner, parent.runner()), "", false)
        : parent;
  }

  /** A parent that Podmuster will never see must not strand the pods: its child owns the group. */
  private static boolean isOutOfReach(
      Kind kind, Field reference, String namespace, ClusterView cluster) {
    return cluster.serves(kind) != ClusterView.Served.UNKNOWN
        && cluster.get(kind, namespace, reference.get("name").text()) instanceof Lookup.Unknown;
  }

  private static @Nullable Kind among(List<Kind> kinds, Field reference) {
    return Lists.first(kinds, kind -> kind.describes(reference)).orElse(null);
  }

  private static OwnerChain liveStep(
      Kind kind, Field reference, String namespace, ClusterView cluster) {
    OwnerChain step = step(kind, reference, namespace, cluster);
    return Meta.isTerminating(step.runner())
        ? broken(kind + " " + reference.get("name").text() + " is being deleted")
        : step;
  }

  private static OwnerChain step(
      Kind kind, Field reference, String namespace, ClusterView cluster) {
    String name = reference.get("name").text();
    Lookup lookup = cluster.get(kind, namespace, name);
    if (lookup instanceof Lookup.Unknown unknown) {
      return new OwnerChain(
          List.of(), List.of(), kind + " " + name + " cannot be read: " + unknown.why(), true);
    }
    Field owner = lookup.found().orElse(Field.ABSENT);
    if (owner.isAbsent()) {
      return broken(kind + " " + name + " does not exist");
    }
    return reference.get("uid").is(Meta.uid(owner))
        ? new OwnerChain(List.of(), List.of(owner), "", false)
        : broken(kind + " " + name + " has another UID than the owner reference");
  }

  private static OwnerChain broken(String fault) {
    return new OwnerChain(List.of(), List.of(), fault, false);
  }

  public boolean isSound() {
    return fault.isEmpty();
  }

  /** The object that runs the pod; absent for a bare pod. */
  public Field runner() {
    return workloads.isEmpty() ? Field.ABSENT : workloads.get(0);
  }

  /** The top workload, which owns the group; absent for a bare pod, and where there is a fault. */
  public Field top() {
    return workloads.isEmpty() ? Field.ABSENT : workloads.get(workloads.size() - 1);
  }

  /** The pod's own controller. */
  public Field nearest() {
    return links.isEmpty() ? runner() : links.get(0);
  }
}
