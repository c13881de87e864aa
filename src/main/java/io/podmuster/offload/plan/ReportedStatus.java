package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import io.podmuster.settings.OffloadSettings.Timings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the site last said of a pod. A failed poll yields none.
 *
 * @param status the site's entry for the pod; absent if its answer had none
 * @param askedAt when the question was put
 * @param since the first of the answers in a row that said the same
 */
public record ReportedStatus(Field status, Instant askedAt, Instant since) {
  public static ReportedStatus after(
      @Nullable ReportedStatus previous, Field status, Instant askedAt) {
    return new ReportedStatus(
        status,
        askedAt,
        previous != null && gist(previous.status()).equals(gist(status))
            ? previous.since()
            : askedAt);
  }

  /** A plugin answers for a pod that it does not know with containers that have no state. */
  public boolean isKnown() {
    return known(status).findAny().isPresent();
  }

  public boolean isLost(Timings timings) {
    return !isKnown() && unchangedFor().compareTo(timings.lost()) >= 0;
  }

  public boolean saysTheSameAs(ReportedStatus other, Timings timings) {
    return gist(status).equals(gist(other.status)) && isLost(timings) == other.isLost(timings);
  }

  Duration unchangedFor() {
    return Duration.between(since, askedAt);
  }

  boolean showsRunning() {
    return known(status).anyMatch(container -> ContainerStates.runs(container.get("state")));
  }

  boolean showsStartTime() {
    return known(status)
        .anyMatch(container -> ContainerStates.hasStartTime(container.get("state", "terminated")));
  }

  /** Times are left out: the Slurm plugin gives the time of each poll as a container's end. */
  private static List<Object> gist(Field status) {
    return known(status)
        .<Object>map(
            container -> {
              Field state = container.get("state");
              return List.of(
                  container.get("name").text(),
                  container.get("ready").isTrue(),
                  state.entries().keySet(),
                  state.get("waiting", "reason").text(),
                  ContainerStates.exitCode(state.get("terminated")));
            })
        .toList();
  }

  private static Stream<Field> known(Field status) {
    return Stream.of("containers", "initContainers")
        .flatMap(list -> status.get(list).items().stream())
        .filter(container -> ContainerStates.isKnown(container.get("state")));
  }
}
