package io.podmuster.offload;

import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Informer;
import io.podmuster.cluster.Selection;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.settings.OffloadSettings;
import io.podmuster.settings.OffloadSettings.Endpoint;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Finds the groups of one endpoint that need a look though no pod has announced it. Its calls to
 * the API server do not grow with their number, but for the pages of a list.
 */
final class GroupScanner {
  /**
   * A finished job has only pod deletions to wait for, so those are listed once in this many polls.
   */
  private static final int POLLS_BETWEEN_FULL_LISTS = 60;

  private final String endpoint;
  private final Cluster cluster;
  private final JobRecords records;
  private final Informer pods;
  private final Map<OffloadGroupKey, BooleanSupplier> waiting = new ConcurrentHashMap<>();
  private List<Object> circumstances = List.of();
  private ListedVersions unfinished = new ListedVersions();
  private ListedVersions finished = new ListedVersions();
  private ListedVersions unwatched = new ListedVersions();
  private long round;

  GroupScanner(String endpoint, Cluster cluster, JobRecords records, Informer pods) {
    this.endpoint = endpoint;
    this.cluster = cluster;
    this.records = records;
    this.pods = pods;
  }

  /**
   * Notes whether a group has pods without a job, and how to tell that their owners have changed.
   */
  void note(OffloadGroupKey group, Optional<BooleanSupplier> ownersHaveChanged) {
    ownersHaveChanged.ifPresentOrElse(
        changed -> waiting.put(group, changed), () -> waiting.remove(group));
  }

  void report(OffloadSettings settings, Instant now, Consumer<OffloadGroupKey> wake) {
    Optional<DrainRequest> drain = records.drain().filter(request -> request.holdsAt(now));
    List<Object> present =
        List.of(settings, drain.map(request -> now.isBefore(request.cancelAt())));

    boolean concernsAll = !present.equals(circumstances);
    circumstances = present;
    if (concernsAll) {
      unfinished = new ListedVersions();
      finished = new ListedVersions();
      round = 0;
    }
    waiting.forEach(
        (group, ownersHaveChanged) -> {
          if (concernsAll || ownersHaveChanged.getAsBoolean()) {
            wake.accept(group);
          }
        });
    unfinished = compare(records.versionsAt(endpoint, false), unfinished, wake);
    if (round % POLLS_BETWEEN_FULL_LISTS == 0) {
      finished = compare(records.versionsAt(endpoint, true), finished, wake);
    }
    round++;
    unwatched = compare(unwatchedPods(settings), unwatched, wake);
  }

  /** No event tells of a pod in a namespace that the cache does not hold. */
  private ListedVersions unwatchedPods(OffloadSettings settings) {
    ListedVersions versions = new ListedVersions();
    for (String namespace :
        settings.endpoint(endpoint).map(Endpoint::namespaces).orElse(List.of())) {
      if (pods.get(namespace, "") instanceof Lookup.Unknown) {
        cluster.forEach(
            Selection.of(Kinds.POD)
                .in(namespace)
                .withLabels(Keys.GROUP + "," + Keys.OFFLOAD + "=" + endpoint),
            pod -> versions.add(OffloadGroupKey.of(pod), pod));
      }
    }
    return versions;
  }

  private static ListedVersions compare(
      ListedVersions present, ListedVersions earlier, Consumer<OffloadGroupKey> wake) {
    present.changedSince(earlier).forEach(wake);
    return present;
  }
}
