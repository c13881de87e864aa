package io.podmuster.gate;

import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod's controllers, from its own up to the top workload, each found by name and checked by UID.
 *
 * @param links what stands between the pod and its workload, such as a ReplicaSet
 * @param workloads the object that runs the pod, then the workloads that control it
 * @param fault why the pod belongs to no workload, as a clause; empty if it does
 * @param unread whether the fault is only that an owner cannot be read
 */
public record Lineage(List<Field> links, List<Field> workloads, String fault, boolean unread) {
  private static final Lineage OWNERLESS = new Lineage(List.of(), List.of(), "", false);

  private static final Map<Kind, List<Kind>> LINKS =
      Map.of(
          Kinds.LEADER_WORKER_SET,
          List.of(Kinds.STATEFUL_SET, Kinds.POD, Kinds.REPLICA_SET, Kinds.DEPLOYMENT),
          Kinds.DEPLOYMENT,
          List.of(Kinds.REPLICA_SET),
          Kinds.JOB_SET,
          List.of(Kinds.JOB),
          Kinds.MPI_JOB,
          List.of(Kinds.JOB),
          Kinds.PYTORCH_JOB,
          List.of(),
          Kinds.MINI_CLUSTER,
          List.of(Kinds.JOB));

  /** An Ensemble is left out: a MiniCluster's group records a quorum that must go when it goes. */
  private static final Map<Kind, List<Kind>> PARENTS =
      Map.of(
          Kinds.JOB, List.of(Kinds.CRON_JOB, Kinds.RAY_JOB),
          Kinds.JOB_SET, List.of(Kinds.TRAIN_JOB),
          Kinds.RAY_CLUSTER, List.of(Kinds.RAY_JOB, Kinds.RAY_SERVICE),
          Kinds.LEADER_WORKER_SET, List.of(Kinds.DISAGGREGATED_SET));

  /** A worker of a Hash LWS has the most: StatefulSet, leader, ReplicaSet and Deployment. */
  private static final int MOST_LINKS = 4;

  public Lineage {
    links = List.copyOf(links);
    workloads = List.copyOf(workloads);
  }

  /** Every kind that a lineage may hold. */
  public static List<Kind> kinds() {
    return Stream.of(LINKS, PARENTS)
        .flatMap(map -> map.entrySet().stream())
        .flatMap(entry -> Stream.concat(Stream.of(entry.getKey()), entry.getValue().stream()))
        .distinct()
        .toList();
  }

  public static Lineage of(Field pod, Membership member, ClusterView cluster) {
    Kind shape = member.shape();
    if (shape.equals(Kinds.POD)) {
      return OWNERLESS;
    }
    String namespace = Meta.namespace(pod);
    String claimed = shape + " " + member.workload();
    // Spares a lookup of each worker's leader while a deleted set is being taken apart.
    if (shape.equals(Kinds.LEADER_WORKER_SET)
        && cluster.get(shape, namespace, member.workload()).isAbsent()) {
      return broken(claimed + " does not exist");
    }
    List<Field> links = new ArrayList<>();
    Field reference = Meta.controller(pod);
    while (!shape.describes(reference)) {
      Kind kind = among(LINKS, shape, reference);
      if (kind == null || links.size() == MOST_LINKS) {
        return broken("its controllers do not lead to " + claimed);
      }
      Lineage step = follow(kind, reference, namespace, cluster);
      if (!step.isSound()) {
        return step;
      }
      reference = Meta.controller(step.runner());
      if (shape.equals(Kinds.DEPLOYMENT) && !shape.describes(reference)) {
        // A ReplicaSet keeps its template hash when it is orphaned or copied, and then runs its
        // pods itself.
        return step;
      }
      links.add(step.runner());
    }
    // Only a Deployment's name is guessed, from its ReplicaSet's.
    if (!shape.equals(Kinds.DEPLOYMENT) && !reference.get("name").is(member.workload())) {
      return broken("its controllers do not lead to " + claimed);
    }
    Lineage runner = follow(shape, reference, namespace, cluster);
    return runner.isSound() ? withParent(links, runner.runner(), shape, cluster) : runner;
  }

  private static Lineage withParent(
      List<Field> links, Field runner, Kind shape, ClusterView cluster) {
    Field reference = Meta.controller(runner);
    Kind kind = among(PARENTS, shape, reference);
    String namespace = Meta.namespace(runner);
    if (kind == null || isOutOfReach(kind, reference, namespace, cluster)) {
      return new Lineage(links, List.of(runner), "", false);
    }
    Lineage parent = follow(kind, reference, namespace, cluster);
    return parent.isSound()
        ? new Lineage(links, List.of(runner, parent.runner()), "", false)
        : parent;
  }

  /** A parent that Podmuster will never see must not strand the pods: its child owns the group. */
  private static boolean isOutOfReach(
      Kind kind, Field reference, String namespace, ClusterView cluster) {
    return cluster.serves(kind) != ClusterView.Served.UNKNOWN
        && cluster.get(kind, namespace, reference.get("name").text()) instanceof Lookup.Unknown;
  }

  private static @Nullable Kind among(Map<Kind, List<Kind>> kinds, Kind shape, Field reference) {
    return kinds.getOrDefault(shape, List.of()).stream()
        .filter(kind -> kind.describes(reference))
        .findFirst()
        .orElse(null);
  }

  private static Lineage follow(Kind kind, Field reference, String namespace, ClusterView cluster) {
    String name = reference.get("name").text();
    Lookup lookup = cluster.get(kind, namespace, name);
    if (lookup instanceof Lookup.Unknown unknown) {
      return new Lineage(
          List.of(), List.of(), kind + " " + name + " cannot be read: " + unknown.why(), true);
    }
    Field owner = lookup.found().orElse(Field.ABSENT);
    if (owner.isAbsent()) {
      return broken(kind + " " + name + " does not exist");
    }
    if (!reference.get("uid").is(Meta.uid(owner))) {
      return broken(kind + " " + name + " has another UID than the owner reference");
    }
    return Meta.isTerminating(owner)
        ? broken(kind + " " + name + " is being deleted")
        : new Lineage(List.of(), List.of(owner), "", false);
  }

  private static Lineage broken(String fault) {
    return new Lineage(List.of(), List.of(), fault, false);
  }

  boolean isSound() {
    return fault.isEmpty();
  }

  /** The object of the pod's shape; absent for a bare pod. */
  Field runner() {
    return workloads.isEmpty() ? Field.ABSENT : workloads.get(0);
  }

  /** The top workload, which owns the group; absent for a bare pod, and where there is a fault. */
  public Field top() {
    return workloads.isEmpty() ? Field.ABSENT : workloads.get(workloads.size() - 1);
  }

  /** The pod's own controller. */
  Field nearest() {
    return links.isEmpty() ? runner() : links.get(0);
  }
}
