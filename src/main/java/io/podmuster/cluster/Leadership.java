package io.podmuster.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Holds or waits for the Lease, for as long as the process lives, and runs the tasks while it holds
 * it.
 *
 * <p>A Lease counts as expired once this replica has seen it unchanged for its duration, so clocks
 * need not agree. fabric8's elector compares clocks, cannot be reused, and can overrun its
 * deadline.
 */
public final class Leadership implements AutoCloseable {
  public static final String LEASE = "podmuster";

  private static final Logger LOG = Logger.getLogger(Leadership.class);
  private static final DateTimeFormatter MICRO_TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Cluster cluster;
  private final String namespace;
  private final Duration duration;
  private final Clock clock;
  private final LongSupplier nanoTime;
  private final List<LeaderTask> tasks;
  private final String identity =
      System.getenv().getOrDefault("HOSTNAME", "podmuster") + "_" + UUID.randomUUID();
  private final List<AutoCloseable> running = new ArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread elector;

  private volatile boolean leading;
  private volatile long renewedAt;
  private String seenVersion = "";
  private long seenAt;

  /** Starts to campaign. Kubernetes' own controllers use a duration of 15 seconds. */
  public Leadership(
      Cluster cluster, String namespace, Duration duration, Clock clock, List<LeaderTask> tasks) {
    this(cluster, namespace, duration, clock, System::nanoTime, tasks);
    elector.start();
  }

  /** Does not campaign: the caller makes each {@link #attempt}. */
  Leadership(
      Cluster cluster,
      String namespace,
      Duration duration,
      Clock clock,
      LongSupplier nanoTime,
      List<LeaderTask> tasks) {
    this.cluster = cluster;
    this.namespace = namespace;
    this.duration = duration;
    this.clock = clock;
    this.nanoTime = nanoTime;
    this.tasks = List.copyOf(tasks);
    this.elector = Threads.named("leadership").newThread(this::campaign);
  }

  /** False as soon as a renewal is overdue, even in a process that has just woken from a freeze. */
  public boolean isLeader() {
    return leading && nanoTime.getAsLong() - renewedAt < duration.toNanos() * 2 / 3;
  }

  private void campaign() {
    try {
      do {
        attempt();
      } while (!closed.await(duration.toMillis() / 8, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    resign();
  }

  void resign() {
    boolean held = leading;
    stopLeading();
    if (held) {
      handOver();
    }
  }

  void attempt() {
    long startedAt = nanoTime.getAsLong();
    try {
      if (acquireOrRenew()) {
        renewedAt = startedAt;
        startLeading();
      } else {
        stopLeading();
      }
    } catch (ApiException e) {
      LOG.logf(
          e.isForbidden() ? Logger.Level.WARN : Logger.Level.DEBUG,
          "Cannot take or renew the Lease: %s",
          e.getMessage());
      if (!isLeader()) {
        stopLeading();
      }
    } catch (RuntimeException e) {
      LOG.error("A leader task did not start; trying again", e);
      stopLeading();
    }
  }

  private boolean acquireOrRenew() {
    ObjectNode lease = read();
    JsonNode spec = lease.path("spec");
    String version = Meta.resourceVersion(Field.of(lease));
    if (!version.equals(seenVersion)) {
      seenVersion = version;
      seenAt = nanoTime.getAsLong();
    }
    String holder = spec.path("holderIdentity").asText("");
    boolean expired =
        nanoTime.getAsLong() - seenAt
            > TimeUnit.SECONDS.toNanos(spec.path("leaseDurationSeconds").asLong());
    if (!holder.isEmpty() && !holder.equals(identity) && !expired) {
      return false;
    }
    String now = MICRO_TIME.format(clock.instant());
    ObjectNode next = lease.withObjectProperty("spec");
    if (!holder.equals(identity)) {
      next.put("acquireTime", now)
          .put("leaseTransitions", next.path("leaseTransitions").asInt(-1) + 1);
    }
    next.put("holderIdentity", identity)
        .put("renewTime", now)
        .put("leaseDurationSeconds", Math.max(1, duration.toSeconds()));
    write(lease);
    return true;
  }

  /** The stored Lease, or a blank one. */
  private ObjectNode read() {
    try {
      return (ObjectNode) call("GET", cluster.path(Kinds.LEASE, namespace, LEASE), null).node();
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
      ObjectNode lease =
          Json.object().put("apiVersion", Kinds.LEASE.apiVersion()).put("kind", Kinds.LEASE.name());
      lease.putObject("metadata").put("name", LEASE);
      return lease;
    }
  }

  private void write(ObjectNode lease) {
    boolean stored = Meta.isStored(Field.of(lease));
    String path = cluster.path(Kinds.LEASE, namespace, LEASE);
    call(stored ? "PUT" : "POST", stored ? path : path.substring(0, path.lastIndexOf('/')), lease);
  }

  private Field call(String method, String path, @Nullable JsonNode body) {
    return cluster.request(method, path, body, duration.dividedBy(3));
  }

  private void startLeading() {
    if (!leading) {
      LOG.infof("Leading as %s", identity);
      leading = true;
      tasks.forEach(task -> running.add(task.lead()));
    }
  }

  private void stopLeading() {
    if (!leading) {
      return;
    }
    LOG.info("No longer leading");
    leading = false;
    for (AutoCloseable task : running) {
      try {
        task.close();
      } catch (Exception e) {
        LOG.error("A leader task did not stop cleanly", e);
      }
    }
    running.clear();
  }

  /** Frees the Lease, so that a successor need not wait for it to expire. */
  private void handOver() {
    try {
      ObjectNode lease = read();
      if (lease.path("spec").path("holderIdentity").asText().equals(identity)) {
        lease.withObjectProperty("spec").put("holderIdentity", "");
        write(lease);
      }
    } catch (ApiException e) {
      LOG.debugf("The Lease is left to expire: %s", e.getMessage());
    }
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      elector.join(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
