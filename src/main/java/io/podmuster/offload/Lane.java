package io.podmuster.offload;

import io.podmuster.cluster.WorkQueue;
import io.podmuster.offload.plan.GroupKey;
import io.podmuster.settings.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** The threads and the status poll of one endpoint, so that a site that hangs delays no other. */
final class Lane implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Lane.class);

  /** A group call holds its thread for as long as the site takes. */
  private static final int THREADS = 4;

  /**
   * A finished job has only pod deletions to wait for, so it is looked at once in this many polls.
   */
  private static final int POLLS_BETWEEN_FULL_SWEEPS = 60;

  private final String endpoint;
  private final Records records;
  private final Site site;
  private final Supplier<Settings> settings;
  private final Clock clock;
  private final Sightings sightings = new Sightings();
  private final Reconciler reconciler;
  private final WorkQueue<GroupKey> groups = new WorkQueue<>("offload", THREADS, this::reconcile);
  private final WorkQueue<String> polls = new WorkQueue<>("offload-poll", 1, unused -> poll());
  private long round;
  private String lastFailure = "";

  /**
   * @param endpoint empty for the lane of pods whose endpoint is not configured
   */
  Lane(
      String endpoint,
      Store store,
      Records records,
      Function<String, Site> sites,
      Supplier<Settings> settings,
      Clock clock) {
    this.endpoint = endpoint;
    this.records = records;
    this.site = sites.apply(endpoint);
    this.settings = settings;
    this.clock = clock;
    this.reconciler = new Reconciler(store, sites, sightings, settings, clock::instant);
    if (!endpoint.isEmpty()) {
      polls.add(endpoint);
    }
  }

  void add(GroupKey group) {
    groups.add(group);
  }

  private void reconcile(GroupKey group) {
    if (reconciler.reconcile(group)) {
      groups.addAfter(group, pause());
    }
  }

  /** The records lead to every job, also to one whose pods are all gone. */
  private void poll() {
    polls.addAfter(endpoint, pause());
    try {
      sightings.poll(site, clock.instant());
      lastFailure = "";
    } catch (SiteException e) {
      if (!e.clause().equals(lastFailure)) {
        LOG.warnf("No status from endpoint %s: %s", endpoint, e.clause());
      }
      lastFailure = e.clause();
    }
    sightings.groups().forEach(groups::add);
    boolean draining = records.drain().filter(drain -> drain.holdsAt(clock.instant())).isPresent();
    records.groupsAt(endpoint, draining || round % POLLS_BETWEEN_FULL_SWEEPS == 0).stream()
        .filter(group -> !sightings.groups().contains(group))
        .forEach(groups::add);
    round++;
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
