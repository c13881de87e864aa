package io.podmuster.gate;

import io.podmuster.gate.Entry.Trait;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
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
  /** Up to so many cohorts, reading all their owners for each decision costs next to nothing. */
  private static final int FEW_COHORTS = 8;

  private final GroupKey key;
  private final Map<String, Entry> entries = new HashMap<>(2);
  private final SortedMap<String, SortedMap<String, Cohort>> byRole = new TreeMap<>();

  /** How many active members bear each rank. */
  private final Map<Long, Integer> ranks = new HashMap<>(2);

  // These three are empty for most of a group's life, and then take no memory.
  private Set<Entry> untried = Set.of();
  private Set<Entry> refused = Set.of();
  private SortedMap<String, Field> sponsors = Collections.emptySortedMap();

  private int cohorts;
  private int heldMembers;
  private int pastGate;
  private int bound;
  private int unscheduled;
  private int succeeded;
  private int unfinished;
  private int active;
  private int leaving;

  public Roster(GroupKey key) {
    this.key = key;
  }

  public GroupKey key() {
    return key;
  }

  /** Takes the present state of the pod of this name; absent if there is none. */
  public void update(String name, Field pod) {
    Entry before = forget(name);
    if (GroupKey.namedBy(pod).filter(key::equals).isPresent()) {
      Entry entry = entryOf(name, pod);
      if (before != null
          && entry.is(Trait.SHOWS_GATE)
          && Meta.uid(before.pod()).equals(Meta.uid(pod))) {
        // The version may be older than the last attempt to release the pod.
        entry.set(Trait.GATED, before.is(Trait.GATED));
        entry.set(Trait.REFUSED, before.is(Trait.REFUSED));
        entry.takeRank(before.is(Trait.GATED) ? OptionalLong.empty() : before.rank());
      }
      add(entry);
    } else if (Cohort.isActive(pod) && GroupKey.concerning(pod).contains(key)) {
      sponsors = sponsors.isEmpty() ? new TreeMap<>() : sponsors;
      sponsors.put(name, pod);
    }
    if (before != null) {
      dropIfEmpty(before.cohort());
    }
  }

  /** Takes a pod that names the group but bears none of Podmuster's keys. */
  public void addOutsider(Field pod) {
    update(Meta.name(pod), Field.ABSENT);
    Entry entry = entryOf(Meta.name(pod), pod);
    entry.set(Trait.GATED, false);
    add(entry);
  }

  /** Records that a patch was accepted, so that a lagging cache causes no second write. */
  public void released(Action.Release release) {
    Entry entry = entries.get(Meta.name(release.pod()));
    if (entry != null && Meta.uid(entry.pod()).equals(Meta.uid(release.pod()))) {
      reenter(entry, false, release.rank());
    }
  }

  /** The pod, if it counts as released although its last known version has the gate. */
  public Optional<Field> unproven(String name) {
    return Optional.ofNullable(entries.get(name))
        .filter(entry -> entry.is(Trait.SHOWS_GATE) && !entry.is(Trait.GATED))
        .map(Entry::pod);
  }

  /** Sends a pod that has kept its gate to the back of the line, so that it blocks no other. */
  public void refused(String name) {
    Entry entry = entries.get(name);
    if (entry != null && entry.is(Trait.SHOWS_GATE)) {
      reenter(entry, true, OptionalLong.empty());
    }
  }

  public boolean wasRefused(String name) {
    Entry entry = entries.get(name);
    return entry != null && entry.is(Trait.REFUSED);
  }

  public boolean hasRefusedPods() {
    return !refused.isEmpty();
  }

  /** Whether a decision may rest on owners that an earlier one read. */
  public boolean remembersOwners() {
    return cohorts > FEW_COHORTS;
  }

  /** Makes the next decision read the owners anew. Due when one is lost or changes hands. */
  public void doubtOwners() {
    byRole.values().forEach(ofRole -> ofRole.values().forEach(cohort -> cohort.vouch(false)));
  }

  /** The measure of what a decision costs: about one for each controller of the pods. */
  public int cohortCount() {
    return cohorts;
  }

  private void reenter(Entry entry, boolean stillGated, OptionalLong writtenRank) {
    forget(entry.name());
    entry.set(Trait.GATED, stillGated);
    entry.set(Trait.REFUSED, stillGated);
    entry.takeRank(writtenRank);
    add(entry);
  }

  private Entry entryOf(String name, Field pod) {
    return new Entry(
        name, pod, Seat.of(pod, key.name()).map(seat -> cohortOf(pod, seat)).orElse(null));
  }

  private Cohort cohortOf(Field pod, Seat seat) {
    return byRole
        .computeIfAbsent(seat.role(), unused -> new TreeMap<>())
        .computeIfAbsent(
            Cohort.idOf(pod, seat),
            id -> {
              cohorts++;
              return new Cohort(id, seat, pod);
            });
  }

  private void add(Entry entry) {
    entries.put(entry.name(), entry);
    count(entry, 1);
    if (isHeld(entry) && entry.is(Trait.REFUSED)) {
      refused = with(refused, entry);
    } else if (isHeld(entry)) {
      untried = with(untried, entry);
    }
    Cohort cohort = entry.cohort();
    if (cohort != null) {
      cohort.add(entry);
    }
  }

  /** Leaves the pod's cohort in place, even if it is empty now. */
  private @Nullable Entry forget(String name) {
    if (sponsors.containsKey(name)) {
      sponsors.remove(name);
    }
    Entry entry = entries.remove(name);
    if (entry != null) {
      count(entry, -1);
      untried = without(untried, entry);
      refused = without(refused, entry);
      Cohort cohort = entry.cohort();
      if (cohort != null) {
        cohort.remove(entry);
      }
    }
    return entry;
  }

  private void dropIfEmpty(@Nullable Cohort cohort) {
    if (cohort != null && cohort.isEmpty()) {
      cohorts--;
      byRole.computeIfPresent(
          cohort.role(),
          (role, ofRole) -> {
            ofRole.remove(cohort.id());
            return ofRole.isEmpty() ? null : ofRole;
          });
    }
  }

  private static Set<Entry> with(Set<Entry> line, Entry entry) {
    Set<Entry> longer = line.isEmpty() ? new LinkedHashSet<>(2) : line;
    longer.add(entry);
    return longer;
  }

  private static Set<Entry> without(Set<Entry> line, Entry entry) {
    return !line.isEmpty() && line.remove(entry) && line.isEmpty() ? Set.of() : line;
  }

  private static boolean isHeld(Entry entry) {
    return entry.is(Trait.GATED) && entry.is(Trait.ACTIVE);
  }

  private void count(Entry pod, int change) {
    boolean isActive = pod.is(Trait.ACTIVE);
    boolean finished = pod.is(Trait.FINISHED);
    boolean holdsNode = pod.is(Trait.PLACED) && !finished;
    pastGate += !pod.is(Trait.GATED) && !finished ? change : 0;
    bound += holdsNode ? change : 0;
    unscheduled += isActive && !pod.is(Trait.PLACED) ? change : 0;
    succeeded += pod.is(Trait.SUCCEEDED) ? change : 0;
    unfinished += finished ? 0 : change;
    active += isActive ? change : 0;
    leaving += pod.is(Trait.TERMINATING) && holdsNode ? change : 0;
    if (pod.cohort() != null && isActive) {
      heldMembers += pod.is(Trait.GATED) ? change : 0;
      pod.rank()
          .ifPresent(
              rank ->
                  ranks.merge(rank, change, (was, more) -> was + more == 0 ? null : was + more));
    }
  }

  /** The names of every pod known here. */
  public List<String> names() {
    return Stream.concat(entries.keySet().stream(), sponsors.keySet().stream()).toList();
  }

  /** Whether no pod names the group and no leader expects workers in it. */
  public boolean isEmpty() {
    return entries.isEmpty() && sponsors.isEmpty();
  }

  boolean hasUnfinishedPods() {
    return unfinished > 0;
  }

  /** Whether a pod has neither finished nor been deleted. */
  boolean hasActivePods() {
    return active > 0;
  }

  /** The pods behind the gate, in line. */
  Stream<Entry> held() {
    return Stream.concat(untried.stream(), refused.stream());
  }

  /** Those that claim a seat in the group. */
  Stream<Entry> heldMembers() {
    return held().filter(entry -> entry.cohort() != null);
  }

  int heldMemberCount() {
    return heldMembers;
  }

  /** Those that only name the group. */
  Stream<Entry> heldGuests() {
    return held().filter(entry -> entry.cohort() == null);
  }

  public boolean hasHeldPods() {
    return !untried.isEmpty() || !refused.isEmpty();
  }

  boolean isTaken(long rank) {
    return ranks.containsKey(rank);
  }

  Set<String> roles() {
    return byRole.keySet();
  }

  Collection<Cohort> cohorts(String role) {
    SortedMap<String, Cohort> ofRole = byRole.get(role);
    return ofRole == null ? List.of() : ofRole.values();
  }

  /** The live LWS leaders whose workers belong in this group. */
  Collection<Field> sponsors() {
    return sponsors.values();
  }

  /** Whether the scheduler may have seen a pod of the group that has not finished. */
  boolean hasPodsPastGate() {
    return pastGate > 0;
  }

  boolean hasBoundPods() {
    return bound > 0;
  }

  int unscheduled() {
    return unscheduled;
  }

  boolean hasUnscheduledPods() {
    return unscheduled > 0;
  }

  boolean hasFinishedPods() {
    return unfinished < entries.size();
  }

  int succeeded() {
    return succeeded;
  }

  /** The deleted pods that still hold their node. */
  int leaving() {
    return leaving;
  }
}
