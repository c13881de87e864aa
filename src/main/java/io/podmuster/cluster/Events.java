package io.podmuster.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Digests;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jboss.logging.Logger;

/**
 * Records Kubernetes Events in the background. An Event's name follows from its object and text, so
 * saying the same thing again, from any replica and after any restart, adds nothing while the first
 * one is still stored. Texts may hold what a webhook wrote, such as a request id, so Events are
 * also rationed. One that is dropped is not remembered, and may be offered again.
 */
public final class Events implements AutoCloseable {
  public enum Type {
    NORMAL,
    WARNING
  }

  public static final Duration RETRY = Duration.ofMinutes(1);

  private static final Logger LOG = Logger.getLogger(Events.class);

  /** The limit of the events.k8s.io API, through which these Events are read too. */
  private static final int MAX_MESSAGE = 1024;

  private static final int A_MINUTE = 1_200;

  /** In one namespace and minute. It covers the 64 pods of a group that are told at a time. */
  private static final int PER_REASON = 100;

  /** For one object and reason, among the Events that are remembered. */
  private static final int PER_OBJECT = 20;

  private static final int REFUSALS_PER_OBJECT = 3;

  /** A namespace in which writes hang fills at most a seventeenth of the room that is left. */
  private static final int MAX_WAITING = 4_096;

  private static final int WRITERS = 64;

  /**
   * The API server keeps an Event for an hour, so one that still holds is offered again well
   * before.
   */
  private static final Duration REMEMBER = Duration.ofMinutes(10);

  private record Name(String namespace, String name) {
    @Override
    public String toString() {
      return name + " in " + namespace;
    }
  }

  private record Said(Instant at, String topic) {}

  private record Draft(Instant at, ObjectNode event) {}

  private final Cluster cluster;
  private final Clock clock;
  private final MessageQuota quota;
  private final Map<Name, Said> said = new LinkedHashMap<>();
  private final Map<String, Integer> saidByTopic = new HashMap<>();
  private final Map<Name, Draft> waiting = new ConcurrentHashMap<>();
  private final Map<String, Integer> waitingByNamespace = new HashMap<>();
  private final AtomicLong dropped = new AtomicLong();
  private final WorkQueue<Name> queue =
      new WorkQueue<>("events", WRITERS, 1, Name::namespace, this::write);

  public Events(Cluster cluster, Clock clock) {
    this.cluster = cluster;
    this.clock = clock;
    this.quota = new MessageQuota(clock, A_MINUTE, PER_REASON);
  }

  /**
   * Never blocks.
   *
   * @param object with apiVersion, kind and metadata, as caches and reads give it
   * @param reason in CamelCase
   * @return false if its namespace has no room for the Event now, but may have after {@link #RETRY}
   */
  public boolean record(Field object, Type type, String reason, String message) {
    return offer(object, type, reason, message, PER_OBJECT);
  }

  /** For a warning that quotes a refusal, whose text may differ with each attempt. */
  public void recordRefusal(Field object, String reason, String message) {
    offer(object, Type.WARNING, reason, message, REFUSALS_PER_OBJECT);
  }

  /** How often an Event was left out for a limit, or given up. */
  public long dropped() {
    return dropped.get();
  }

  private synchronized boolean offer(
      Field object, Type type, String reason, String message, int perObject) {
    String topic = Meta.uid(object) + "\n" + reason;
    String hash = HexFormat.of().formatHex(Digests.sha256(topic + "\n" + message), 0, 12);
    Name name =
        new Name(object.get("metadata", "namespace").textOr("default"), "podmuster." + hash);
    Instant now = clock.instant();
    forgetBefore(now.minus(REMEMBER));
    if (said.containsKey(name) || waiting.containsKey(name)) {
      return true;
    }
    boolean toldEnough = saidByTopic.getOrDefault(topic, 0) >= perObject;
    if (toldEnough
        || waitingByNamespace.getOrDefault(name.namespace(), 0) * 16 >= MAX_WAITING - waiting.size()
        || !quota.take(name.namespace(), reason)) {
      dropped.incrementAndGet();
      return toldEnough;
    }
    said.put(name, new Said(now, topic));
    count(saidByTopic, topic, 1);
    waiting.put(name, new Draft(now, event(name, object, type, reason, message)));
    count(waitingByNamespace, name.namespace(), 1);
    queue.add(name);
    return true;
  }

  private void forgetBefore(Instant limit) {
    for (Iterator<Said> oldestFirst = said.values().iterator(); oldestFirst.hasNext(); ) {
      Said oldest = oldestFirst.next();
      if (!oldest.at().isBefore(limit)) {
        return;
      }
      oldestFirst.remove();
      count(saidByTopic, oldest.topic(), -1);
    }
  }

  private static void count(Map<String, Integer> counts, String key, int change) {
    counts.merge(key, change, (was, more) -> was + more == 0 ? null : was + more);
  }

  static String clip(String message) {
    return message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE - 3) + "..." : message;
  }

  private ObjectNode event(Name name, Field object, Type type, String reason, String message) {
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode event = Json.object().put("apiVersion", "v1").put("kind", "Event");
    event.putObject("metadata").put("name", name.name()).put("namespace", name.namespace());
    event
        .putObject("involvedObject")
        .put("apiVersion", object.get("apiVersion").text())
        .put("kind", object.get("kind").text())
        .put("namespace", Meta.namespace(object))
        .put("name", Meta.name(object))
        .put("uid", Meta.uid(object));
    event.putObject("source").put("component", "podmuster");
    return event
        .put("type", type == Type.WARNING ? "Warning" : "Normal")
        .put("reason", reason)
        .put("message", clip(message))
        .put("reportingComponent", "podmuster")
        .put("firstTimestamp", now)
        .put("lastTimestamp", now)
        .put("count", 1);
  }

  private void write(Name name) {
    Draft draft = waiting.get(name);
    if (draft == null) {
      return;
    }
    if (draft.at().plus(REMEMBER).isBefore(clock.instant())) {
      dropped.incrementAndGet();
    } else {
      create(name, draft.event());
    }
    synchronized (this) {
      waiting.remove(name);
      count(waitingByNamespace, name.namespace(), -1);
    }
  }

  private void create(Name name, ObjectNode event) {
    try {
      cluster.create(Kinds.EVENT, name.namespace(), event);
    } catch (ApiException e) {
      if (e.code() == 0 || e.code() == 429 || e.code() >= 500) {
        throw e;
      }
      LOG.debugf("Event %s was not recorded: %s", name.name(), e.getMessage());
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
