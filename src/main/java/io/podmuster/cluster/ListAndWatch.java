package io.podmuster.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.cluster.Informer.State;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Meta;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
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

  /**
   * A restarting API server answers 403 until it has read the roles. So a right that has worked
   * counts as lost only after some ten seconds of back-off.
   */
  private static final int DENIALS_ONCE_SYNCED = 9;

  private static final int DENIALS_AT_START = 2;

  /** A connection that died in silence is given up after at most twice this. */
  private static final int SHORTEST_WATCH_SECONDS = 45;

  private final Cluster cluster;
  private final Informer informer;
  private final Selection selection;
  private String resourceVersion = "";
  private int failures;
  private int forbiddenInARow;
  private Duration retryAfter = Duration.ZERO;

  ListAndWatch(Cluster cluster, Informer informer) {
    this.cluster = cluster;
    this.informer = informer;
    this.selection = informer.selection();
  }

  @Override
  public void run() {
    try {
      while (!Thread.currentThread().isInterrupted() && step()) {
        Thread.sleep(Math.max(pause().toMillis(), retryAfter.toMillis()));
        retryAfter = Duration.ZERO;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration pause() {
    return informer.state() == State.FORBIDDEN ? FORBIDDEN_PAUSE : BACKOFF.after(failures);
  }

  /** One list, if needed, and one watch. False once the kind is not served. */
  private boolean step() {
    try {
      Optional<String> version = cluster.version(selection.kind());
      if (version.isEmpty()) {
        informer.enter(State.NOT_SERVED, version);
        informer.retain(Set.of());
        return false;
      }
      if (resourceVersion.isEmpty() || !version.equals(informer.version())) {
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
    if (failures == 5 && informer.state() != State.FORBIDDEN) {
      LOG.warnf(
          "Cannot watch %s, and will keep trying: %s", selection.kind().resource(), e.getMessage());
    }
  }

  private void list() {
    Set<String> uids = new HashSet<>();
    String listed =
        cluster.forEach(
            selection,
            object -> {
              uids.add(Meta.uid(object));
              informer.putIfChanged(Trim.forCache(selection.kind(), object));
            });
    informer.retain(uids);
    resourceVersion = listed;
  }

  private void watch() throws IOException {
    Duration length =
        Duration.ofSeconds(
            ThreadLocalRandom.current()
                .nextInt(SHORTEST_WATCH_SECONDS, 2 * SHORTEST_WATCH_SECONDS));
    try (InputStream events = cluster.watch(selection, resourceVersion, length)) {
      informer.setWatching(true);
      forbiddenInARow = 0;
      JsonParser parser = Json.mapper().createParser(events);
      while (parser.nextToken() != null) {
        apply(Json.mapper().readTree(parser));
      }
    }
    failures = 0;
  }

  private void apply(JsonNode event) {
    Field object = Field.of(event.path("object"));
    switch (event.path("type").asText()) {
      case "ADDED", "MODIFIED" -> informer.put(Trim.forCache(selection.kind(), object));
      case "DELETED" -> informer.remove(object);
      case "ERROR" -> throw new ApiException((int) object.get("code").numberOr(GONE), object);
      default -> {
        /* A bookmark only moves the version on. */
      }
    }
    resourceVersion = Meta.resourceVersion(object);
    failures = 0;
  }
}
