package io.podmuster.gate;

import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.settings.Provider;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells users of the faults that only Kubernetes' own PodGroups have. */
final class NativeFaults {
  /** Ten names of pods fit into an Event's message. */
  private static final int MOST_NAMED = 10;

  private final Roster roster;
  private final ClusterView cluster;
  private final GroupKey key;

  NativeFaults(Roster roster, ClusterView cluster) {
    this.roster = roster;
    this.cluster = cluster;
    this.key = roster.key();
  }

  List<Action> droppedLinks() {
    if (key.provider() != Provider.KUBERNETES) {
      return List.of();
    }
    List<Field> pods =
        roster
            .held()
            .filter(entry -> entry.is(Entry.Trait.LINK_DROPPED))
            .limit(HeldPods.MOST_TOLD)
            .map(Entry::pod)
            .toList();
    return tellWithWorkloads(
        pods,
        Reason.LINK_DROPPED,
        "The API server dropped spec.schedulingGroup, so the pods can never join %s and stay held. %s"
            .formatted(key.describe(), DroppedLink.FIX));
  }

  /** Released pods are told too, since a notice becomes an Event only if it lasts. */
  List<Action> basicPolicy() {
    if (!BasicGroup.is(read(key.kind(), key.name()))) {
      return List.of();
    }
    List<Field> pods =
        roster.names().stream()
            .limit(HeldPods.MOST_TOLD)
            .map(name -> read(Kinds.POD, name))
            .toList();
    return tellWithWorkloads(
        BasicGroup.deprived(pods),
        Reason.NOT_A_GANG,
        "The pods ask for a gang, but their controller put them into %s, whose policy is basic, so they start one by one. %s"
            .formatted(key.describe(), BasicGroup.FIX));
  }

  /**
   * One gated pod holds back its whole group (Kubernetes 1.37, runPreEnqueuePlugins in
   * pkg/scheduler/backend/queue/scheduling_queue.go). 1.36, which serves v1alpha2, leaves it out.
   */
  List<Action> blockedBy(List<Entry> strays, Field workload) {
    if (strays.isEmpty()
        || workload.isAbsent()
        || key.provider() != Provider.KUBERNETES
        || cluster.servedVersion(key.kind()).filter("v1alpha2"::equals).isPresent()) {
      return List.of();
    }
    List<String> names = strays.stream().map(Entry::name).sorted().limit(MOST_NAMED).toList();
    return List.of(
        new Action.Notice(
            List.of(workload),
            Reason.BLOCKED,
            "The scheduler starts no pod of %s while it has a held pod that is not this workload's. Run: kubectl delete pod -n %s %s"
                .formatted(key.describe(), key.namespace(), String.join(" ", names))));
  }

  private Field read(Kind kind, String name) {
    return cluster.get(kind, key.namespace(), name).found().orElse(Field.ABSENT);
  }

  private List<Action> tellWithWorkloads(List<Field> pods, Reason reason, String message) {
    Map<String, Field> workloads = new LinkedHashMap<>();
    for (Field pod : pods) {
      Membership.of(pod)
          .map(member -> Lineage.of(pod, member, cluster).top())
          .filter(Field::isPresent)
          .ifPresent(workload -> workloads.put(Meta.uid(workload), workload));
    }
    List<Field> about = Lists.concat(pods, List.copyOf(workloads.values()));
    return about.isEmpty() ? List.of() : List.of(new Action.Notice(about, reason, message));
  }
}
