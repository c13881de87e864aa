package io.podmuster.watchdog;

import io.podmuster.cluster.Events;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.status.StuckWorkload;
import io.podmuster.why.CauseCode;
import io.podmuster.why.StuckGang;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells each stuck workload of one namespace, once for each cause and again before the Event
 * expires.
 */
final class StuckEvents {
  /**
   * Most gangs start sooner. One that waiting will not help, or that is broken, is told at once.
   */
  static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Well within the hour for which an Event is kept. */
  static final Duration REPEAT = Duration.ofMinutes(30);

  /** Takes an Event, as {@link Events#record} does. */
  @FunctionalInterface
  interface Recorder {
    boolean record(Field object, Events.Type type, String reason, String message);
  }

  /** The sentence is left out, since its numbers change with every pod of the cluster. */
  private record Topic(String uid, StuckGang.State state, CauseCode cause) {}

  private final Recorder events;
  private Map<Topic, Instant> told = Map.of();

  StuckEvents(Recorder events) {
    this.events = events;
  }

  void tell(List<StuckWorkload> stuck, Instant now) {
    Map<Topic, Instant> stillTold = new HashMap<>();
    for (StuckWorkload workload : stuck) {
      Topic topic = new Topic(Meta.uid(workload.object()), workload.state(), workload.cause());
      Instant last = told.get(topic);
      if (last != null && last.plus(REPEAT).isAfter(now)) {
        stillTold.put(topic, last);
      } else if (isDue(workload, now) && record(workload)) {
        stillTold.put(topic, now);
      }
    }
    told = stillTold;
  }

  /** A gang whose replacement pod is about to be placed is broken only for a moment. */
  private static boolean isDue(StuckWorkload workload, Instant now) {
    boolean blocked =
        workload.state() == StuckGang.State.BROKEN && workload.cause() == CauseCode.NODES_FULL;
    return workload.never() || blocked || !workload.since().plus(PATIENCE).isAfter(now);
  }

  private boolean record(StuckWorkload workload) {
    boolean broken = workload.state() == StuckGang.State.BROKEN;
    String holdings = StuckWorkload.holdings(workload.idle(), workload.reserved());
    String message =
        "[%s] %s since %s.%s %s"
            .formatted(
                workload.cause(),
                broken ? "Broken" : "Waiting",
                workload.since(),
                holdings.isEmpty() ? "" : " It " + holdings + ".",
                workload.conclusion());
    return events.record(
        workload.object(),
        broken || workload.never() ? Events.Type.WARNING : Events.Type.NORMAL,
        broken ? "GangBroken" : "GangWaiting",
        message);
  }
}
