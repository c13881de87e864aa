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
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/**
 * Records Kubernetes Events in the background. An Event's name follows from its object and text, so
 * saying the same thing again, from any replica and after any restart, adds nothing while the first
 * one is still stored.
 */
public final class Events implements AutoCloseable {
  public enum Type {
    NORMAL,
    WARNING
  }

  private static final Logger LOG = Logger.getLogger(Events.class);

  /** The limit of the events.k8s.io API, through which these Events are read too. */
  private static final int MAX_MESSAGE = 1024;

  private static final int MAX_REMEMBERED = 16_384;
  private static final int MAX_WAITING = 4_096;

  /**
   * The API server keeps an Event for an hour, so one that still holds is offered again well
   * before.
   */
  private static final Duration REMEMBER = Duration.ofMinutes(10);

  private final Cluster cluster;
  private final Clock clock;
  private final Map<String, Instant> said = new LinkedHashMap<>();
  private final Map<String, ObjectNode> waiting = new ConcurrentHashMap<>();
  private final WorkQueue<String> queue = new WorkQueue<>("events", 1, this::write);

  public Events(Cluster cluster, Clock clock) {
    this.cluster = cluster;
    this.clock = clock;
  }

  /**
   * Never blocks.
   *
   * @param object with apiVersion, kind and metadata, as caches and reads give it
   * @param reason in CamelCase
   */
  public void record(Field object, Type type, String reason, String message) {
    String hash =
        HexFormat.of()
            .formatHex(Digests.sha256(Meta.uid(object) + "\n" + reason + "\n" + message), 0, 12);
    String name = "podmuster." + hash;
    if (waiting.size() < MAX_WAITING && isNew(name)) {
      waiting.put(name, event(name, object, type, reason, message));
      queue.add(name);
    }
  }

  private synchronized boolean isNew(String name) {
    Instant now = clock.instant();
    Iterator<Instant> oldestFirst = said.values().iterator();
    while (oldestFirst.hasNext()
        && (oldestFirst.next().plus(REMEMBER).isBefore(now) || said.size() > MAX_REMEMBERED)) {
      oldestFirst.remove();
    }
    return said.putIfAbsent(name, now) == null;
  }

  private ObjectNode event(String name, Field object, Type type, String reason, String message) {
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode event = Json.object().put("apiVersion", "v1").put("kind", "Event");
    event
        .putObject("metadata")
        .put("name", name)
        .put("namespace", object.get("metadata", "namespace").textOr("default"));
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
        .put(
            "message",
            message.length() > MAX_MESSAGE
                ? message.substring(0, MAX_MESSAGE - 3) + "..."
                : message)
        .put("reportingComponent", "podmuster")
        .put("firstTimestamp", now)
        .put("lastTimestamp", now)
        .put("count", 1);
  }

  private void write(String name) {
    ObjectNode event = waiting.get(name);
    if (event == null) {
      return;
    }
    try {
      cluster.create(Kinds.EVENT, Meta.namespace(Field.of(event)), event);
    } catch (ApiException e) {
      if (e.code() == 0 || e.code() == 429 || e.code() >= 500) {
        throw e;
      }
      LOG.debugf("Event %s was not recorded: %s", name, e.getMessage());
    }
    waiting.remove(name);
  }

  @Override
  public void close() {
    queue.close();
  }
}
