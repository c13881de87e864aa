package io.podmuster.cluster;

import io.podmuster.cluster.Informer.State;
import io.podmuster.json.Field;
import io.podmuster.json.TreeReader;
import io.podmuster.kube.Meta;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Fills one informer, and keeps it current until interrupted or until the kind is no longer served.
 *
 * <p>fabric8's own informers decode every event into a typed model, stop for good on a failed first
 * list or one undecodable event, and do not notice that their CRD has gone.
 */
final class ListAndWatch implements Runnable {
  private static final Logger LOG = Logger.getLogger(ListAndWatch.class);
  private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(3));
  private static final Duration FORBIDDEN_PAUSE = Duration.ofSeconds(15);
  private static final int GONE = 410;
  private static final int SMALLEST_PAGE = 20;

  /**
   * A restarting API server answers 403 until it has read the roles. So a right that has worked
   * counts as lost only after some ten seconds of back-off.
   */
  private static final int DENIALS_ONCE_SYNCED = 9;

  private static final int DENIALS_AT_START = 2;

  /** How long a kind may fail before it reads as unknown. A copy outlasts a restart of a server. */
  private static final Duration PATIENCE_ONCE_SYNCED = Duration.ofSeconds(15);

  private static final Duration PATIENCE_AT_START = Duration.ofSeconds(1);

  /** A connection that died in silence is given up after at most twice this. */
  private static final int SHORTEST_WATCH_SECONDS = 45;

  private final Cluster cluster;
  private final Informer informer;
  private final Selection selection;
  private final Registry registry;
  private final Supplier<Settings> settings;
  private final BooleanSupplier othersAreWatched;
  private final LongSupplier nanoTime;
  private Settings trimmedUnder;
  private int pageSize = Cluster.PAGE;
  private String resourceVersion = "";
  private int failures;
  private int forbiddenInARow;
  private Duration retryAfter = Duration.ZERO;

  private Optional<String> version = Optional.empty();
  private OptionalLong failingSince = OptionalLong.empty();

  /**
   * @param othersAreWatched tells a kind that gets no answer from an API server that gives none
   */
  ListAndWatch(
      Cluster cluster,
      Informer informer,
      Registry registry,
      Supplier<Settings> settings,
      BooleanSupplier othersAreWatched,
      LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.registry = registry;
    this.settings = settings;
    this.trimmedUnder = settings.get();
    this.othersAreWatched = othersAreWatched;
    this.cluster = cluster;
    this.informer = informer;
    this.selection = informer.selection();
  }

  @Override
  public void run() {
    try {
      while (!Thread.currentThread().isInterrupted() && step()) {
        Thread.sleep(pause().toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** How long to wait before the next step. */
  Duration pause() {
    Duration own = informer.state() == State.FORBIDDEN ? FORBIDDEN_PAUSE : BACKOFF.after(failures);
    return own.compareTo(retryAfter) > 0 ? own : retryAfter;
  }

  /** One list, if needed, and one watch. False once the kind is not served. */
  boolean step() {
    retryAfter = Duration.ZERO;
    try {
      version = cluster.version(selection.kind());
      if (version.isEmpty()) {
        informer.enter(State.NOT_SERVED, version);
        informer.namespaces().startListing().finish();
        return false;
      }
      if (resourceVersion.isEmpty()
          || !informer.isSynced()
          || !version.equals(informer.version())
          || informer.namespaces().canRefill()
          || Trim.differs(selection.kind(), registry, trimmedUnder, settings.get())) {
        list();
        informer.enter(State.SYNCED, version);
      }
      watch();
    } catch (ApiException e) {
      refused(e);
    } catch (IOException | RuntimeException e) {
      failed(e);
    } finally {
      informer.setWatching(false);
    }
    return true;
  }

  private void refused(ApiException e) {
    retryAfter = e.retryAfter().orElse(Duration.ZERO);
    forbiddenInARow = e.code() == 403 ? forbiddenInARow + 1 : 0;
    if (informer.state() != State.FORBIDDEN
        && forbiddenInARow >= (informer.isSynced() ? DENIALS_ONCE_SYNCED : DENIALS_AT_START)) {
      LOG.warnf(
          "May not watch %s, so what depends on them is skipped: %s",
          selection.kind().resource(), e.getMessage());
      informer.enter(State.FORBIDDEN, Optional.empty());
    }
    if (e.isNotFound()) {
      cluster.rediscover();
    }
    // Expired, or ahead of a restored etcd: only a new list is sure to mend it.
    if (e.code() != 0 && e.code() != 403 && e.code() != 429) {
      resourceVersion = "";
    }
    if (e.code() == GONE) {
      informer.expired();
    } else {
      failed(e);
    }
  }

  private void failed(Exception e) {
    failures++;
    if (failures == 5 && informer.isSynced()) {
      LOG.warnf(
          "Cannot watch %s, and will keep trying: %s", selection.kind().resource(), e.getMessage());
    }
    int code = e instanceof ApiException refusal ? refusal.code() : 0;
    // While the API server is away nothing in the cluster changes, so the copy stays good.
    if (code == 403 || (code == 0 && informer.isSynced() && !othersAreWatched.getAsBoolean())) {
      failingSince = OptionalLong.empty();
      return;
    }
    long now = nanoTime.getAsLong();
    failingSince = OptionalLong.of(failingSince.orElse(now));
    Duration patience = informer.isSynced() ? PATIENCE_ONCE_SYNCED : PATIENCE_AT_START;
    if (now - failingSince.getAsLong() >= patience.toNanos()) {
      giveUp(Objects.requireNonNullElse(e.getMessage(), e.toString()));
    }
  }

  private void giveUp(String why) {
    if (informer.state() != State.FAILING) {
      LOG.warnf(
          "Cannot list %s, so they read as unknown until that changes: %s",
          selection.kind().resource(), why);
    }
    resourceVersion = "";
    informer.fail(version, why);
  }

  private void list() {
    resourceVersion = "";
    Settings now = settings.get();
    boolean anew = Trim.differs(selection.kind(), registry, trimmedUnder, now);
    NamespaceCaches.Listing listing = informer.namespaces().startListing();
    String listed;
    try {
      listed =
          cluster.forEachItem(
              selection,
              Trim.shapeOf(selection.kind()),
              pageSize,
              item -> listing.add(trimmed(item, now), anew));
    } catch (ApiException e) {
      // The API server ends a page after a minute, which 500 objects of a megabyte can outlast.
      if (e.code() == 0 ? othersAreWatched.getAsBoolean() : e.code() >= 500) {
        pageSize = Math.max(SMALLEST_PAGE, pageSize / 5);
      }
      throw e;
    }
    pageSize = Cluster.PAGE;
    trimmedUnder = now;
    listing.finish();
    resourceVersion = listed;
    failingSince = OptionalLong.empty();
  }

  private ReceivedObject trimmed(ReceivedObject item, Settings under) {
    Trim.forCache(selection.kind(), item.object(), registry, under);
    return item;
  }

  private void watch() throws IOException {
    Duration length =
        Duration.ofSeconds(
            ThreadLocalRandom.current()
                .nextInt(SHORTEST_WATCH_SECONDS, 2 * SHORTEST_WATCH_SECONDS));
    try (InputStream stream = cluster.watch(selection, resourceVersion, length);
        TreeReader events = TreeReader.of(stream)) {
      informer.setWatching(true);
      forbiddenInARow = 0;
      failingSince = OptionalLong.empty();
      while (events.nextObject()) {
        readEvent(events, stream);
      }
    }
    failures = 0;
  }

  private void readEvent(TreeReader events, InputStream stream) throws IOException {
    String type = "";
    ReceivedObject item = new ReceivedObject(Field.ABSENT, false);
    for (String name = events.nextMember(); name != null; name = events.nextMember()) {
      if (name.equals("object") && events.isAtObject()) {
        item = ReceivedObject.read(events, Trim.shapeOf(selection.kind()));
      } else if (name.equals("type")) {
        type = events.text();
      } else {
        events.skip();
      }
    }
    if (type.equals("ERROR")) {
      ResponseStream.drain(stream);
      throw new ApiException((int) item.object().get("code").numberOr(GONE), item.object());
    }
    apply(type, trimmed(item, trimmedUnder));
  }

  private void apply(String type, ReceivedObject item) {
    Field object = item.object();
    switch (type) {
      case "ADDED", "MODIFIED" -> informer.namespaces().put(item, type.equals("ADDED"));
      case "DELETED" -> informer.namespaces().remove(object);
      default -> {
        /* A bookmark only moves the version on. */
      }
    }
    resourceVersion = Meta.resourceVersion(object);
    failures = 0;
  }
}
