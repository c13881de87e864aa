package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the site last said of a pod. A failed poll makes no sighting.
 *
 * @param status the site's entry for the pod; absent if its answer had none
 * @param askedAt when the question was put
 * @param unknownSince the first of the answers in a row that did not know the pod, or {@code
 *     askedAt}
 */
public record Sighting(Field status, Instant askedAt, Instant unknownSince) {
  public static Sighting after(@Nullable Sighting previous, Field status, Instant askedAt) {
    boolean stillUnknown = previous != null && !previous.isKnown() && !isKnown(status);
    return new Sighting(
        status, askedAt, previous != null && stillUnknown ? previous.unknownSince() : askedAt);
  }

  boolean isKnown() {
    return isKnown(status);
  }

  Duration unknownFor() {
    return Duration.between(unknownSince, askedAt);
  }

  /** A plugin answers for a pod that it does not know with containers that have no state. */
  private static boolean isKnown(Field status) {
    return Stream.of("containers", "initContainers")
        .flatMap(list -> status.get(list).items().stream())
        .anyMatch(container -> ContainerStates.isKnown(container.get("state")));
  }
}
