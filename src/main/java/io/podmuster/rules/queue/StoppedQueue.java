package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.List;

public final class StoppedQueue extends KueueRule {
  public static final String FIX =
      "Wait until an administrator opens the queue again, or name another.";

  StoppedQueue() {
    super(
        "queue.stopped",
        "The Kueue queue is on hold or the Volcano queue is closed. That is a deliberate pause, during which nothing is admitted.");
  }

  static boolean isStopped(Field queue) {
    return queue.get("spec", "stopPolicy").text().startsWith("Hold");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    for (Lookup each : List.of(queued.localQueue(), queued.clusterQueue())) {
      each.found()
          .filter(StoppedQueue::isStopped)
          .ifPresent(
              queue ->
                  report.add(
                      queued.label(),
                      "%s %s has stopPolicy %s, so Kueue admits nothing from it for now."
                          .formatted(
                              queue.get("kind").text(),
                              Meta.name(queue),
                              queue.get("spec", "stopPolicy").text()),
                      FIX));
    }
  }

  @Override
  public Effect effect() {
    return Effect.PAUSED;
  }
}
