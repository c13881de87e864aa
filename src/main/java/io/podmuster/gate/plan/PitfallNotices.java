package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Level;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Pitfalls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells users when a group has run into one of its scheduler's {@link Pitfalls}. */
public final class PitfallNotices {
  /** Ten names of pods fit into an Event's message. */
  private static final int MOST_NAMED = 10;

  private final GroupSnapshot snapshot;
  private final GroupKey key;
  private final Pitfalls pitfalls;

  PitfallNotices(GroupSnapshot snapshot) {
    this.snapshot = snapshot;
    this.key = snapshot.key();
    this.pitfalls = key.provider().pitfalls();
  }

  /**
   * Those pods of a group that is no gang which asked for one. A pod that runs alone loses nothing.
   */
  public static List<Field> deprived(List<Field> pods) {
    List<Field> asking =
        pods.stream()
            .filter(SiblingPods::isActive)
            .filter(pod -> Level.of(pod).orElse(Level.EXISTING) != Level.EXISTING)
            .toList();
    return asking.size() > 1 ? asking : List.of();
  }

  List<Action> droppedLinks() {
    return pitfalls
        .droppedField()
        .map(
            field ->
                tellWithWorkloads(
                    snapshot
                        .roster()
                        .held()
                        .filter(entry -> entry.is(RosterEntry.Trait.LINK_DROPPED))
                        .limit(HeldPods.MOST_TOLD)
                        .map(RosterEntry::pod)
                        .toList(),
                    Reason.LINK_DROPPED,
                    "The API server dropped %s, so the pods can never join %s and stay held. %s"
                        .formatted(field.name(), key.describe(), field.fix())))
        .orElse(List.of());
  }

  /** Released pods are told too, since a notice becomes an Event only if it lasts. */
  List<Action> noGang() {
    return pitfalls
        .noGang(read(key.kind(), key.name()))
        .map(
            fault ->
                tellWithWorkloads(
                    deprived(
                        snapshot.roster().names().stream()
                            .limit(HeldPods.MOST_TOLD)
                            .map(name -> read(Kinds.POD, name))
                            .toList()),
                    Reason.NOT_A_GANG,
                    "The pods ask for a gang, but their controller put them into %s, %s, so they start one by one. %s"
                        .formatted(key.describe(), fault.because(), fault.fix())))
        .orElse(List.of());
  }

  List<Action> movedPods(Field workload) {
    return pitfalls
        .overwriting()
        .filter(fault -> snapshot.roster().moved() > 0)
        .<List<Action>>map(
            fault ->
                List.of(
                    new Action.Notice(
                        List.of(workload),
                        Reason.OVERWRITTEN,
                        "The pods have left %s and may start one by one: %s. %s"
                            .formatted(key.describe(), fault.because(), fault.fix()))))
        .orElse(List.of());
  }

  List<Action> blockedBy(List<RosterEntry> unverified, Field workload) {
    if (unverified.isEmpty()
        || workload.isAbsent()
        || !pitfalls.waitsForGatedPods(snapshot.version())) {
      return List.of();
    }
    List<String> names =
        unverified.stream().map(RosterEntry::name).sorted().limit(MOST_NAMED).toList();
    return List.of(
        new Action.Notice(
            List.of(workload),
            Reason.BLOCKED,
            "The scheduler starts no pod of %s while it has a held pod that is not this workload's. Run: kubectl delete pod -n %s %s"
                .formatted(key.describe(), key.namespace(), String.join(" ", names))));
  }

  private Field read(Kind kind, String name) {
    return snapshot.cluster().get(kind, key.namespace(), name).found().orElse(Field.ABSENT);
  }

  private List<Action> tellWithWorkloads(List<Field> pods, Reason reason, String message) {
    Context context = snapshot.context();
    Map<String, Field> workloads = new LinkedHashMap<>();
    for (Field pod : pods) {
      context
          .registry()
          .membership(pod)
          .map(member -> OwnerChain.of(pod, member, context).top())
          .filter(Field::isPresent)
          .ifPresent(workload -> workloads.put(Meta.uid(workload), workload));
    }
    List<Field> about = Lists.concat(pods, List.copyOf(workloads.values()));
    return about.isEmpty() ? List.of() : List.of(new Action.Notice(about, reason, message));
  }
}
