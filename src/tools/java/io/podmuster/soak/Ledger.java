package io.podmuster.soak;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Await;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges one namespace from etcd's own stream of writes. That orders pods and groups by
 * resourceVersion, has no gap while the API server is down, and owes nothing to Podmuster.
 */
final class Ledger implements AutoCloseable {
  /** No write spans a pod and its group, so a patch may be on its way when the group is deleted. */
  private static final Duration IN_FLIGHT = Duration.ofSeconds(2);

  private record Pod(StoredPod stored, long createdAt, long arrivedNanos) {}

  private final Etcd etcd;
  private final String namespace;
  private final Map<String, Pod> pods = new HashMap<>();
  private final Set<String> groups = new HashSet<>();
  private final Set<String> liveGroups = new HashSet<>();
  private final Set<String> everNamed = new HashSet<>();
  private final Map<String, String> groupOfGang = new HashMap<>();
  private final Map<String, Integer> releasedOfGang = new HashMap<>();
  private final Map<String, Long> removedWithCrd = new HashMap<>();
  private final Set<String> removedUnderPods = new HashSet<>();
  private final Set<String> reported = new HashSet<>();
  private final Stream<Etcd.Write> writes;
  private final CompletableFuture<Void> reading;
  private volatile long revision;
  private String vanishingCrd = "";
  private Tally tally = new Tally();

  Ledger(Etcd etcd, String namespace) {
    this.etcd = etcd;
    this.namespace = namespace;
    revision = etcd.revision();
    writes = etcd.writesAfter(revision);
    reading = CompletableFuture.runAsync(() -> writes.forEach(this::record), Traffic::startThread);
  }

  /** Waits until every write so far has been judged, and returns etcd's revision. */
  long catchUp() {
    long now = etcd.revision();
    Await.until("the ledger to reach revision " + now, () -> reading.isDone() || revision >= now);
    if (reading.isDone()) {
      reading.join();
      throw new IllegalStateException("The watch of etcd has ended");
    }
    return now;
  }

  /**
   * Gives the pods made so far the time to be released into a group that exists. The rest are
   * stranded.
   */
  void judgePods(Duration patience) {
    long mark = catchUp();
    convict(patience, () -> waiting(mark), pod -> tally.stranded.add(pod));
  }

  /** Gives the groups that are empty now the time to go. The rest are leaked. */
  void judgeGroups(Duration patience) {
    catchUp();
    Set<String> empty = Set.copyOf(emptyGroups());
    convict(
        patience,
        () -> emptyGroups().stream().filter(empty::contains).toList(),
        group -> tally.badGroups.add(group + " is leaked"));
  }

  /** Starts a new tally, and returns the old one. */
  synchronized Tally turnPage() {
    Tally full = tally;
    tally = new Tally();
    return full;
  }

  /** While the CRD goes, its groups are deleted by no fault of Podmuster's. */
  void whileRemoving(Kind crd, Runnable removal) {
    synchronized (this) {
      vanishingCrd = crd.resource() + "/";
    }
    removal.run();
    catchUp();
    synchronized (this) {
      vanishingCrd = "";
    }
  }

  synchronized int released(String gang) {
    return releasedOfGang.getOrDefault(gang, 0);
  }

  synchronized List<String> podsOf(String gang) {
    return pods.entrySet().stream()
        .filter(pod -> pod.getValue().stored().gang().equals(gang))
        .map(Map.Entry::getKey)
        .toList();
  }

  synchronized long gated() {
    return pods.values().stream().filter(pod -> pod.stored().gated()).count();
  }

  /** Returns the moment that so many pods of the gang are released, which polling would miss. */
  synchronized void awaitReleases(String gang, int count, Duration patience) {
    long end = System.nanoTime() + patience.toNanos();
    while (released(gang) < count && System.nanoTime() - end < 0) {
      try {
        wait(100);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException(e);
      }
    }
  }

  private void convict(
      Duration patience, Supplier<List<String>> suspects, Consumer<String> verdict) {
    long end = System.nanoTime() + patience.toNanos();
    Await.until("a verdict", () -> suspects.get().isEmpty() || System.nanoTime() - end >= 0);
    synchronized (this) {
      suspects.get().stream().filter(reported::add).forEach(verdict);
    }
  }

  private synchronized List<String> waiting(long mark) {
    List<String> names = new ArrayList<>();
    pods.forEach(
        (name, pod) -> {
          StoredPod stored = pod.stored();
          if (pod.createdAt() <= mark
              && !stored.terminating()
              && !reported.contains(name)
              && (stored.gated() || !liveGroups.contains(stored.group()))) {
            names.add(name);
          }
        });
    return names;
  }

  private synchronized List<String> emptyGroups() {
    Set<String> named =
        pods.values().stream().map(pod -> pod.stored().group()).collect(Collectors.toSet());
    return groups.stream()
        .filter(group -> !named.contains(group) && !reported.contains(group))
        .toList();
  }

  private synchronized void record(Etcd.Write write) {
    // Such as /registry/pods/NAMESPACE/NAME and /registry/GROUP/podgroups/NAMESPACE/NAME.
    List<String> path = List.of(write.key.split("/", -1));
    if (path.size() == 5 && path.get(2).equals("pods") && path.get(3).equals(namespace)) {
      recordPod(path.get(4), write);
    } else if (path.size() == 6
        && path.get(3).equals("podgroups")
        && path.get(4).equals(namespace)) {
      recordGroup("podgroups." + path.get(2) + "/" + path.get(5), write);
    }
    revision = write.revision;
  }

  private void recordPod(String name, Etcd.Write write) {
    if (write.value.length == 0) {
      pods.remove(name);
      return;
    }
    StoredPod now = StoredPod.parse(write.value);
    Pod before = pods.get(name);
    Pod pod =
        before == null
            ? new Pod(now, write.revision, System.nanoTime())
            : new Pod(now, before.createdAt(), before.arrivedNanos());
    pods.put(name, pod);
    everNamed.add(now.group());
    if (before == null) {
      tally.pods++;
    }
    if (!groupOfGang.computeIfAbsent(now.gang(), gang -> now.group()).equals(now.group())
        && reported.add(now.group())) {
      tally.badGroups.add(now.group() + " is a second group of " + now.gang());
    }
    if (!now.gated() && (before == null || before.stored().gated())) {
      recordRelease(name, pod, write.revision);
    }
  }

  private void recordRelease(String name, Pod pod, long at) {
    String group = pod.stored().group();
    long now = System.nanoTime();
    releasedOfGang.merge(pod.stored().gang(), 1, Integer::sum);
    tally.longestWaitNanos = Math.max(tally.longestWaitNanos, now - pod.arrivedNanos());
    notifyAll();
    if (liveGroups.contains(group)) {
      return;
    }
    Long removed = removedWithCrd.get(group);
    if (removed != null && now - removed < IN_FLIGHT.toNanos()) {
      tally.overtaken++;
    } else {
      tally.early.add("%s had no gate at revision %d, and no %s".formatted(name, at, group));
    }
  }

  private void recordGroup(String group, Etcd.Write write) {
    boolean deleted = write.value.length == 0;
    if (deleted) {
      groups.remove(group);
    } else if (groups.add(group)) {
      if (!everNamed.contains(group) && reported.add(group)) {
        tally.badGroups.add(group + " was made for no pod");
      } else if (removedUnderPods.remove(group) && hasReleasedPods(group)) {
        tally.badGroups.add(group + " was deleted under its pods and made a second time");
      }
    }
    if (!deleted
        && !Meta.isTerminating(
            Field.of(Json.parse(new String(write.value, StandardCharsets.UTF_8))))) {
      liveGroups.add(group);
    } else if (liveGroups.remove(group)) {
      if (!vanishingCrd.isEmpty() && group.startsWith(vanishingCrd)) {
        removedWithCrd.put(group, System.nanoTime());
      } else if (hasReleasedPods(group)) {
        removedUnderPods.add(group);
      }
    }
  }

  private boolean hasReleasedPods(String group) {
    return pods.values().stream()
        .map(Pod::stored)
        .anyMatch(pod -> pod.group().equals(group) && !pod.gated() && !pod.terminating());
  }

  @Override
  public void close() {
    writes.close();
  }
}
