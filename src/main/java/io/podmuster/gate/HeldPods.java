package io.podmuster.gate;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Releases the pods behind the gate, or tells them what they wait for. */
final class HeldPods {
  /** The most pods of a group that are told at a time. Its owner is told too. */
  static final int MOST_TOLD = 64;

  private final Census census;
  private final Roster roster;
  private final NativeFaults nativeFaults;

  HeldPods(Census census, ClusterView cluster) {
    this.census = census;
    this.roster = census.roster();
    this.nativeFaults = new NativeFaults(roster, cluster);
  }

  /** For a group that is ready. Strays stay, since they would count towards its minimum. */
  List<Action> release(Plan plan) {
    List<Action> actions = new ArrayList<>();
    List<Entry> strays = new ArrayList<>();
    RankPicker ranks = new RankPicker(roster, plan);
    Iterator<Entry> line = roster.held().iterator();
    while (actions.size() < Decider.BATCH && line.hasNext()) {
      Entry entry = line.next();
      if (entry.is(Entry.Trait.LINK_DROPPED)) {
        continue;
      }
      if (faultOf(entry).isEmpty()) {
        actions.add(new Action.Release(entry.pod(), ranks.pick(entry)));
      } else {
        strays.add(entry);
      }
    }
    actions.addAll(tellStrays(strays));
    actions.addAll(nativeFaults.blockedBy(strays, plan.owner()));
    actions.addAll(nativeFaults.droppedLinks());
    return actions;
  }

  List<Action> releaseGuests() {
    return linked(roster.heldGuests())
        .limit(Decider.BATCH)
        .<Action>map(entry -> new Action.Release(entry.pod(), OptionalLong.empty()))
        .toList();
  }

  /** For a group that no genuine member names: every pod is a guest or a stray. */
  List<Action> withoutMembers(boolean groupExists) {
    List<Action> guests =
        groupExists
            ? releaseGuests()
            : tell(
                linked(roster.heldGuests()),
                Field.ABSENT,
                Reason.WAITING_FOR_POD_GROUP,
                "which does not exist yet and is not Podmuster's to make");
    return Stream.of(
            guests,
            tellStrays(linked(roster.heldMembers()).limit(MOST_TOLD).toList()),
            nativeFaults.droppedLinks(),
            nativeFaults.basicPolicy())
        .flatMap(List::stream)
        .toList();
  }

  List<Action> holdAll(Field owner, Reason reason, String clause) {
    Stream<Entry> pods = Stream.concat(linked(roster.heldMembers()), linked(roster.heldGuests()));
    return Lists.concat(tell(pods, owner, reason, clause), nativeFaults.droppedLinks());
  }

  List<Action> holdMembers(Field owner, Reason reason, String clause) {
    return Lists.concat(
        tell(linked(roster.heldMembers()), owner, reason, clause), nativeFaults.droppedLinks());
  }

  /** The pods that a PodGroup can help. The others wait for nothing, and are told so. */
  private static Stream<Entry> linked(Stream<Entry> pods) {
    return pods.filter(entry -> !entry.is(Entry.Trait.LINK_DROPPED));
  }

  private List<Action> tell(Stream<Entry> pods, Field owner, Reason reason, String clause) {
    List<Field> told = pods.limit(MOST_TOLD).map(Entry::pod).toList();
    List<Field> about = owner.isPresent() ? Lists.concat(told, List.of(owner)) : told;
    String message = "Waiting for " + roster.key().describe() + ", " + clause + ".";
    return about.isEmpty() ? List.of() : List.of(new Action.Notice(about, reason, message));
  }

  private List<Action> tellStrays(Collection<Entry> strays) {
    Map<String, List<Field>> byFault = new LinkedHashMap<>();
    strays.stream()
        .limit(MOST_TOLD)
        .forEach(
            entry ->
                byFault
                    .computeIfAbsent(faultOf(entry), unused -> new ArrayList<>())
                    .add(entry.pod()));
    List<Action> notices = new ArrayList<>();
    byFault.forEach(
        (fault, pods) ->
            notices.add(
                new Action.Notice(
                    pods,
                    Reason.OWNER_NOT_VERIFIED,
                    "The pod is kept out of "
                        + roster.key().describe()
                        + ", because "
                        + fault
                        + ".")));
    return notices;
  }

  private String faultOf(Entry entry) {
    Cohort cohort = entry.cohort();
    return cohort == null ? "" : census.lineage(cohort).fault();
  }
}
