package io.podmuster.gate.plan;

import io.podmuster.json.Field;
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

  private final VerifiedMembers verified;
  private final Roster roster;
  private final PitfallNotices pitfalls;

  HeldPods(VerifiedMembers verified, GroupSnapshot snapshot) {
    this.verified = verified;
    this.roster = verified.roster();
    this.pitfalls = new PitfallNotices(snapshot);
  }

  /** For a group that is ready. Unverified stay, since they would count towards its minimum. */
  List<Action> release(GroupPlan plan) {
    List<Action> actions = new ArrayList<>();
    List<RosterEntry> unverified = new ArrayList<>();
    RankPicker ranks = new RankPicker(roster, plan);
    Iterator<RosterEntry> line = roster.held().iterator();
    while (actions.size() < Decider.BATCH && line.hasNext()) {
      RosterEntry entry = line.next();
      if (entry.is(RosterEntry.Trait.LINK_DROPPED)) {
        continue;
      }
      if (faultOf(entry).isEmpty()) {
        actions.add(new Action.Release(entry.pod(), ranks.pick(entry)));
      } else {
        unverified.add(entry);
      }
    }
    actions.addAll(tellUnverified(unverified));
    actions.addAll(pitfalls.blockedBy(unverified, plan.owner()));
    actions.addAll(pitfalls.droppedLinks());
    return actions;
  }

  List<Action> releaseNonMembers() {
    return linked(roster.heldNonMembers())
        .limit(Decider.BATCH)
        .<Action>map(entry -> new Action.Release(entry.pod(), OptionalLong.empty()))
        .toList();
  }

  /** For a group that no genuine member names: every pod is a non-member or unverified. */
  List<Action> withoutMembers(boolean groupExists) {
    List<Action> nonMembers =
        groupExists
            ? releaseNonMembers()
            : tell(
                linked(roster.heldNonMembers()),
                Field.ABSENT,
                Reason.WAITING_FOR_POD_GROUP,
                "which does not exist yet and is not Podmuster's to make");
    return Stream.of(
            nonMembers,
            tellUnverified(linked(roster.heldMembers()).limit(MOST_TOLD).toList()),
            pitfalls.droppedLinks(),
            pitfalls.noGang())
        .flatMap(List::stream)
        .toList();
  }

  List<Action> holdAll(Field owner, Reason reason, String clause) {
    Stream<RosterEntry> pods =
        Stream.concat(linked(roster.heldMembers()), linked(roster.heldNonMembers()));
    return Lists.concat(tell(pods, owner, reason, clause), pitfalls.droppedLinks());
  }

  List<Action> holdMembers(Field owner, Reason reason, String clause) {
    return Lists.concat(
        tell(linked(roster.heldMembers()), owner, reason, clause), pitfalls.droppedLinks());
  }

  /** The pods that a PodGroup can help. The others wait for nothing, and are told so. */
  private static Stream<RosterEntry> linked(Stream<RosterEntry> pods) {
    return pods.filter(entry -> !entry.is(RosterEntry.Trait.LINK_DROPPED));
  }

  private List<Action> tell(Stream<RosterEntry> pods, Field owner, Reason reason, String clause) {
    List<Field> told = pods.limit(MOST_TOLD).map(RosterEntry::pod).toList();
    List<Field> about = owner.isPresent() ? Lists.concat(told, List.of(owner)) : told;
    String message = "Waiting for " + roster.key().describe() + ", " + clause + ".";
    return about.isEmpty() ? List.of() : List.of(new Action.Notice(about, reason, message));
  }

  private List<Action> tellUnverified(Collection<RosterEntry> unverified) {
    Map<String, List<Field>> byFault = new LinkedHashMap<>();
    unverified.stream()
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

  private String faultOf(RosterEntry entry) {
    SiblingPods siblings = entry.siblings();
    return siblings == null ? "" : verified.owners(siblings).fault();
  }
}
