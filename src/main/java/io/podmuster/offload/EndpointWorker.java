package io.podmuster.offload;

import io.podmuster.cluster.WorkQueue;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.settings.OffloadSettings;
import io.podmuster.settings.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** The threads and the status poll of one endpoint, so that a site that hangs delays no other. */
final class EndpointWorker implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(EndpointWorker.class);

  /** A group call holds its thread for as long as the site takes. */
  private static final int THREADS_PER_NAMESPACE = 4;

  /** A write to a pod holds one for as long as a webhook of its namespace hangs. */
  private static final int THREADS = 16;

  /** A step that keeps failing is tried this many polls apart, a minute by default. */
  private static final int MOST_POLLS_BETWEEN_TRIES = 6;

  private final String endpoint;
  private final GroupScanner changes;
  private final Site site;
  private final Supplier<Settings> settings;
  private final Clock clock;
  private final ReportedStatuses statuses;
  private final OffloadReconciler reconciler;
  private final Map<OffloadGroupKey, Integer> tries = new ConcurrentHashMap<>();
  private final WorkQueue<OffloadGroupKey> groups =
      new WorkQueue<>(
          "offload", THREADS, THREADS_PER_NAMESPACE, OffloadGroupKey::namespace, this::reconcile);
  private final WorkQueue<String> polls = new WorkQueue<>("offload-poll", 1, unused -> poll());
  private String lastFailure = "";

  /**
   * @param endpoint empty for the worker of pods whose endpoint is not configured
   */
  EndpointWorker(
      String endpoint,
      OffloadStore store,
      GroupScanner changes,
      Function<String, Site> sites,
      GroupMemory groupMemory,
      Supplier<Settings> settings,
      Clock clock) {
    this.endpoint = endpoint;
    this.changes = changes;
    this.site = sites.apply(endpoint);
    this.settings = settings;
    this.clock = clock;
    this.statuses = new ReportedStatuses(clock::instant);
    this.reconciler =
        new OffloadReconciler(store, sites, statuses, groupMemory, settings, clock::instant);
    if (!endpoint.isEmpty()) {
      polls.add(endpoint);
    }
  }

  void add(OffloadGroupKey group) {
    groups.add(group);
  }

  private void reconcile(OffloadGroupKey group) {
    OffloadReconciler.Wait wait = reconciler.reconcile(group);
    changes.note(group, wait.owners());
    wait.deadline()
        .ifPresent(
            time -> groups.addAfter(group, Duration.between(clock.instant(), time).plusMillis(1)));
    if (wait.retries()) {
      groups.addAfter(
          group,
          pause()
              .multipliedBy(
                  Math.min(tries.merge(group, 1, Integer::sum), MOST_POLLS_BETWEEN_TRIES)));
    } else {
      tries.remove(group);
    }
  }

  /** Only a group of which there is news is looked at, since a look reads from the API server. */
  private void poll() {
    polls.addAfter(endpoint, pause());
    OffloadSettings current = settings.get().offload();
    try {
      statuses.poll(site, current.timings(endpoint)).forEach(groups::add);
      lastFailure = "";
    } catch (SiteException e) {
      if (!e.clause().equals(lastFailure)) {
        LOG.warnf("No status from endpoint %s: %s", endpoint, e.clause());
      }
      lastFailure = e.clause();
    }
    changes.report(current, clock.instant(), groups::add);
  }

  private Duration pause() {
    return settings.get().offload().timings(endpoint).poll();
  }

  @Override
  public void close() {
    polls.close();
    groups.close();
  }
}
