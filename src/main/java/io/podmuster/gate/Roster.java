package io.podmuster.gate;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
   * @param cohort null for a guest, which waits for the group and has no say in it
   * @param gated by Podmuster's gate, as far as is known: a lifted gate cannot come back
   * @param rank its label, or what its release wrote there
   */
  record Entry(Field pod, @Nullable Cohort cohort, boolean gated, OptionalLong rank) {}

  private final GroupKey key;
  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<String, Entry> heldMembers = new LinkedHashMap<>();
  private final Map<String, Entry> heldGuests = new LinkedHashMap<>();
  private final SortedMap<String, SortedMap<String, Cohort>> byRole = new TreeMap<>();
  private final SortedMap<String, Field> sponsors = new TreeMap<>();

  /** How many active members bear each rank. */
  private final Map<Long, Integer> ranks = new HashMap<>();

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
    Entry before = entries.get(name);
    Entry released =
        before != null && !before.gated() && Meta.uid(before.pod()).equals(Meta.uid(pod))
            ? before
            : null;
    forget(name);
    if (GroupKey.namedBy(pod).filter(key::equals).isPresent()) {
      add(
          name,
          pod,
          released == null && Pods.hasGate(pod, Keys.POD_GROUP_GATE),
          released == null ? OptionalLong.empty() : released.rank());

    } else if (Cohort.isActive(pod) && GroupKey.concerning(pod).contains(key)) {
      sponsors.put(name, pod);
    }
  }

  /** Takes a pod that names the group but bears none of Podmuster's keys. */
  public void addOutsider(Field pod) {
    forget(Meta.name(pod));
    add(Meta.name(pod), pod, false, OptionalLong.empty());
  }

  /** Records that a pod's gate is lifted, so that a lagging cache causes no second write. */
  public void released(Action.Release release) {
    String name = Meta.name(release.pod());
    Entry entry = entries.get(name);
    if (entry != null) {
      forget(name);
      add(name, entry.pod(), false, release.rank());
    }
  }

  /** Sends a held pod to the back of the line, so that one that cannot be patched blocks none. */
  public void postpone(String name) {
    Entry entry = entries.get(name);
    if (entry != null && lineOf(entry).remove(name) != null) {
      lineOf(entry).put(name, entry);
    }
  }

  private Map<String, Entry> lineOf(Entry entry) {
    return entry.cohort() == null ? heldGuests : heldMembers;
  }

  private void add(String name, Field pod, boolean gated, OptionalLong writtenRank) {
    Cohort cohort = Seat.of(pod, key.name()).map(seat -> cohortOf(pod, seat)).orElse(null);
    OptionalLong rank = pod.label(Keys.RANK).numberInText();
    Entry entry = new Entry(pod, cohort, gated, rank.isPresent() ? rank : writtenRank);
    entries.put(name, entry);
    count(entry, 1);
    if (gated && Cohort.isActive(pod)) {
      lineOf(entry).put(name, entry);
    }
    if (cohort != null) {
      cohort.add(pod);
    }
  }

  private Cohort cohortOf(Field pod, Seat seat) {
    return byRole
        .computeIfAbsent(seat.role(), unused -> new TreeMap<>())
        .computeIfAbsent(Cohort.idOf(pod, seat), id -> new Cohort(id, seat, pod));
  }

  private void forget(String name) {
    sponsors.remove(name);
    Entry entry = entries.remove(name);
    if (entry == null) {
      return;
    }
    count(entry, -1);
    lineOf(entry).remove(name);
    Cohort cohort = entry.cohort();
    if (cohort != null) {
      cohort.remove(entry.pod());
      if (cohort.isEmpty()) {
        byRole.computeIfPresent(
            cohort.seat().role(),
            (role, cohorts) -> {
              cohorts.remove(cohort.id());
              return cohorts.isEmpty() ? null : cohorts;
            });
      }
    }
  }

  private void count(Entry entry, int change) {
    Field pod = entry.pod();
    pastGate += !entry.gated() && !Pods.isFinished(pod) ? change : 0;
    bound += Pods.hasNode(pod) && !Pods.isFinished(pod) ? change : 0;
    unscheduled += Cohort.isActive(pod) && !Pods.hasNode(pod) ? change : 0;
    succeeded += Pods.hasSucceeded(pod) ? change : 0;
    unfinished += Pods.isFinished(pod) ? 0 : change;
    active += Cohort.isActive(pod) ? change : 0;
    leaving += Meta.isTerminating(pod) && Pods.hasNode(pod) && !Pods.isFinished(pod) ? change : 0;
    if (entry.cohort() != null && entry.rank().isPresent() && Cohort.isActive(pod)) {
      ranks.merge(
          entry.rank().getAsLong(), change, (was, more) -> was + more == 0 ? null : was + more);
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

  /** The pods behind the gate that claim a seat in the group, in line. */
  Collection<Entry> heldMembers() {
    return heldMembers.values();
  }

  /** The pods behind the gate that only name the group, in line. */
  Collection<Entry> heldGuests() {
    return heldGuests.values();
  }

  boolean hasHeldPods() {
    return !heldMembers.isEmpty() || !heldGuests.isEmpty();
  }

  boolean isTaken(long rank) {
    return ranks.containsKey(rank);
  }

  Set<String> roles() {
    return byRole.keySet();
  }

  Collection<Cohort> cohorts(String role) {
    SortedMap<String, Cohort> cohorts = byRole.get(role);
    return cohorts == null ? List.of() : cohorts.values();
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
