package io.podmuster.gate.plan;

import io.podmuster.gate.plan.RosterEntry.Trait;
import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Membership;
import io.podmuster.model.Registry;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pods that name one PodGroup. It is told of one pod at a time, each at a cost that does not
 * grow with the group. Not safe for use by two threads at once.
 */
public final class Roster {
  /**
   * Up to so many sibling sets, reading all their owners for each decision costs next to nothing.
   */
  private static final int FEW_SIBLING_SETS = 8;

  private final GroupKey key;
  private final Registry registry;
  private final PodGroupProvider provider;
  private final Map<String, RosterEntry> entries = new HashMap<>(2);

  /** By pod, for those that are placed and must stay within a domain. Few groups have any. */
  private Map<String, TopologyNotices.Placed> confined = Map.of();

  private final SortedMap<String, SortedMap<String, SiblingPods>> byRole = new TreeMap<>();

  /** How many active members bear each rank. */
  private final Map<Long, Integer> ranks = new HashMap<>(2);

  // These three are empty for most of a group's life, and then take no memory.
  private Set<RosterEntry> untried = Set.of();
  private Set<RosterEntry> refused = Set.of();
  private SortedMap<String, Field> leadersAhead = Collections.emptySortedMap();

  private int siblingSets;
  private int formerSets;
  private int heldMembers;
  private int pastGate;
  private int bound;
  private int unscheduled;
  private int succeeded;
  private int unfinished;
  private int active;
  private int leaving;
  private int moved;

  public Roster(GroupKey key, Registry registry) {
    this.key = key;
    this.registry = registry;
    this.provider =
        Lists.first(
                registry.all(PodGroupProvider.class),
                each -> each.scheduler().equals(key.provider()))
            .orElseThrow();
  }

  public Registry registry() {
    return registry;
  }

  PodGroupProvider provider() {
    return provider;
  }

  public GroupKey key() {
    return key;
  }

  /** Takes the present state of the pod of this name; absent if there is none. */
  public void update(String name, Field pod) {
    RosterEntry before = forget(name);
    if (!confined.isEmpty()) {
      confined.remove(name);
    }
    if (GroupKey.namedBy(pod, registry).filter(key::equals).isPresent()) {
      RosterEntry entry = entryOf(name, pod);
      if (before != null
          && entry.is(Trait.SHOWS_GATE)
          && Meta.uid(before.pod()).equals(Meta.uid(pod))) {
        // The version may be older than the last attempt to release the pod.
        entry.set(Trait.GATED, before.is(Trait.GATED));
        entry.set(Trait.REFUSED, before.is(Trait.REFUSED));
        entry.takeRank(before.is(Trait.GATED) ? OptionalLong.empty() : before.rank());
      }
      add(entry);
      TopologyNotices.Placed.of(pod)
          .ifPresent(
              placed -> {
                confined = confined.isEmpty() ? new HashMap<>() : confined;
                confined.put(name, placed);
              });
    } else if (SiblingPods.isActive(pod) && GroupKey.concerning(pod, registry).contains(key)) {
      leadersAhead = leadersAhead.isEmpty() ? new TreeMap<>() : leadersAhead;
      leadersAhead.put(name, pod);
    }
    if (before != null) {
      dropIfEmpty(before.siblings());
    }
  }

  /** Takes a pod that names the group but bears none of Podmuster's keys. */
  public void addOutsider(Field pod) {
    update(Meta.name(pod), Field.ABSENT);
    RosterEntry entry = entryOf(Meta.name(pod), pod);
    entry.set(Trait.GATED, false);
    add(entry);
  }

  /**
   * Records that a patch is sent, so that a slow answer or a lagging cache causes no second write.
   */
  public void released(Action.Release release) {
    RosterEntry entry = entries.get(Meta.name(release.pod()));
    if (entry != null && Meta.uid(entry.pod()).equals(Meta.uid(release.pod()))) {
      reenter(entry, false, false, release.rank());
    }
  }

  /** The pod, if it counts as released although its last known version has the gate. */
  public Optional<Field> unproven(String name) {
    return Optional.ofNullable(entries.get(name))
        .filter(entry -> entry.is(Trait.SHOWS_GATE) && !entry.is(Trait.GATED))
        .map(RosterEntry::pod);
  }

  /** Sends a pod that has kept its gate to the back of the line, so that it blocks no other. */
  public void refused(String name) {
    lineUp(name, true);
  }

  /** Takes back {@link #released}. */
  public void lineUp(String name, boolean asRefused) {
    RosterEntry entry = entries.get(name);
    if (entry != null && entry.is(Trait.SHOWS_GATE)) {
      reenter(entry, true, asRefused, OptionalLong.empty());
    }
  }

  public boolean wasRefused(String name) {
    RosterEntry entry = entries.get(name);
    return entry != null && entry.is(Trait.REFUSED);
  }

  public boolean hasRefusedPods() {
    return !refused.isEmpty();
  }

  /** Whether a decision may rest on owners that an earlier one read. */
  public boolean remembersOwners() {
    return siblingSets > FEW_SIBLING_SETS;
  }

  /** Makes the next decision read the owners anew. Due when one is lost or changes hands. */
  public void doubtOwners() {
    byRole.values().forEach(ofRole -> ofRole.values().forEach(siblings -> siblings.vouch(false)));
  }

  /** The measure of what a decision costs: about one for each controller of the pods. */
  public int siblingSetCount() {
    return siblingSets;
  }

  private void reenter(
      RosterEntry entry, boolean stillGated, boolean asRefused, OptionalLong writtenRank) {
    forget(entry.name());
    entry.set(Trait.GATED, stillGated);
    entry.set(Trait.REFUSED, asRefused);
    entry.takeRank(writtenRank);
    add(entry);
  }

  private RosterEntry entryOf(String name, Field pod) {
    Optional<Membership> member = registry.membership(pod);
    return new RosterEntry(
        name,
        pod,
        GroupMembership.of(pod, member, key.name())
            .map(grouping -> siblingsOf(pod, grouping))
            .orElse(null),
        member,
        provider);
  }

  private SiblingPods siblingsOf(Field pod, GroupMembership grouping) {
    return byRole
        .computeIfAbsent(grouping.role(), unused -> new TreeMap<>())
        .computeIfAbsent(
            SiblingPods.idOf(pod, grouping),
            id -> {
              siblingSets++;
              formerSets += grouping.membership().isOfFormerKind() ? 1 : 0;
              return new SiblingPods(id, grouping, pod, registry);
            });
  }

  private void add(RosterEntry entry) {
    entries.put(entry.name(), entry);
    count(entry, 1);
    if (isHeld(entry) && entry.is(Trait.REFUSED)) {
      refused = with(refused, entry);
    } else if (isHeld(entry)) {
      untried = with(untried, entry);
    }
    SiblingPods siblings = entry.siblings();
    if (siblings != null) {
      siblings.add(entry);
    }
  }

  /** Leaves the pod's sibling set in place, even if it is empty now. */
  private @Nullable RosterEntry forget(String name) {
    if (leadersAhead.containsKey(name)) {
      leadersAhead.remove(name);
    }
    RosterEntry entry = entries.remove(name);
    if (entry != null) {
      count(entry, -1);
      untried = without(untried, entry);
      refused = without(refused, entry);
      SiblingPods siblings = entry.siblings();
      if (siblings != null) {
        siblings.remove(entry);
      }
    }
    return entry;
  }

  private void dropIfEmpty(@Nullable SiblingPods siblings) {
    if (siblings != null && siblings.isEmpty()) {
      siblingSets--;
      formerSets -= siblings.isOfFormerKind() ? 1 : 0;
      byRole.computeIfPresent(
          siblings.role(),
          (role, ofRole) -> {
            ofRole.remove(siblings.id());
            return ofRole.isEmpty() ? null : ofRole;
          });
    }
  }

  private static Set<RosterEntry> with(Set<RosterEntry> line, RosterEntry entry) {
    Set<RosterEntry> longer = line.isEmpty() ? new LinkedHashSet<>(2) : line;
    longer.add(entry);
    return longer;
  }

  private static Set<RosterEntry> without(Set<RosterEntry> line, RosterEntry entry) {
    return !line.isEmpty() && line.remove(entry) && line.isEmpty() ? Set.of() : line;
  }

  private static boolean isHeld(RosterEntry entry) {
    return entry.is(Trait.GATED) && entry.is(Trait.ACTIVE);
  }

  private void count(RosterEntry pod, int change) {
    boolean isActive = pod.is(Trait.ACTIVE);
    boolean finished = pod.is(Trait.FINISHED);
    boolean holdsNode = pod.is(Trait.PLACED) && !finished;
    pastGate += !pod.is(Trait.GATED) && !finished ? change : 0;
    bound += holdsNode ? change : 0;
    unscheduled += isActive && !pod.is(Trait.PLACED) ? change : 0;
    succeeded += pod.is(Trait.SUCCEEDED) ? change : 0;
    unfinished += finished ? 0 : change;
    active += isActive ? change : 0;
    moved += isActive && pod.is(Trait.MOVED) ? change : 0;
    leaving += pod.is(Trait.TERMINATING) && holdsNode ? change : 0;
    if (pod.siblings() != null && isActive) {
      heldMembers += pod.is(Trait.GATED) ? change : 0;
      pod.rank()
          .ifPresent(
              rank ->
                  ranks.merge(rank, change, (was, more) -> was + more == 0 ? null : was + more));
    }
  }

  /** The names of every pod known here. */
  public List<String> names() {
    return Stream.concat(entries.keySet().stream(), leadersAhead.keySet().stream()).toList();
  }

  /** Whether no pod names the group and no leader expects workers in it. */
  public boolean isEmpty() {
    return entries.isEmpty() && leadersAhead.isEmpty();
  }

  boolean hasUnfinishedPods() {
    return unfinished > 0;
  }

  /** Whether a pod has neither finished nor been deleted. */
  boolean hasActivePods() {
    return active > 0;
  }

  /** The pods behind the gate, in line. */
  Stream<RosterEntry> held() {
    return Stream.concat(untried.stream(), refused.stream());
  }

  /** Those that claim to be members. */
  Stream<RosterEntry> heldMembers() {
    return held().filter(entry -> entry.siblings() != null);
  }

  int heldMemberCount() {
    return heldMembers;
  }

  /** Those that only name the group. */
  Stream<RosterEntry> heldNonMembers() {
    return held().filter(entry -> entry.siblings() == null);
  }

  public boolean hasHeldPods() {
    return !untried.isEmpty() || !refused.isEmpty();
  }

  boolean isTaken(long rank) {
    return ranks.containsKey(rank);
  }

  public Set<String> roles() {
    return byRole.keySet();
  }

  public Collection<SiblingPods> siblingSets(String role) {
    SortedMap<String, SiblingPods> ofRole = byRole.get(role);
    return ofRole == null ? List.of() : ofRole.values();
  }

  /** Active pods whose kind is no longer declared as it was, if there are any. */
  Optional<SiblingPods> formerSiblings() {
    return formerSets == 0
        ? Optional.empty()
        : byRole.values().stream()
            .flatMap(ofRole -> ofRole.values().stream())
            .filter(siblings -> siblings.isOfFormerKind() && siblings.active() > 0)
            .findFirst();
  }

  /** The role label that the pods of a role bear. */
  public String labelOf(String role) {
    return siblingSets(role).stream().map(SiblingPods::roleLabel).findFirst().orElse(role);
  }

  /** The live leaders whose workers belong in this group. */
  Collection<Field> leadersAhead() {
    return leadersAhead.values();
  }

  Collection<TopologyNotices.Placed> confined() {
    return confined.values();
  }

  /** The active pods that name another group than admission gave them. */
  int moved() {
    return moved;
  }

  /** Whether the scheduler may have seen a pod of the group that has not finished. */
  boolean hasPodsPastGate() {
    return pastGate > 0;
  }

  public boolean hasBoundPods() {
    return bound > 0;
  }

  public int unscheduled() {
    return unscheduled;
  }

  public boolean hasUnscheduledPods() {
    return unscheduled > 0;
  }

  boolean hasFinishedPods() {
    return unfinished < entries.size();
  }

  public int succeeded() {
    return succeeded;
  }

  /** The deleted pods that still hold their node. */
  int leaving() {
    return leaving;
  }
}
