package io.podmuster.offload.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads a site's container states into ones that the API server accepts and that quote no free
 * text.
 */
final class ContainerStates {
  private static final Pattern REASON = Pattern.compile("[A-Za-z]{1,64}");

  /** What a container that was killed exits with. */
  private static final int KILLED = 137;

  /** The Slurm plugin gives these with the job's exit code, which is 0 for many a killed job. */
  private static final Set<String> KILLED_BY_SLURM =
      Set.of("Cancelled", "OOMKilled", "SlurmJobTimeout");

  private ContainerStates() {}

  static int exitCode(Field terminated) {
    long code = terminated.get("exitCode").numberOr(0);
    if (code == 0 && KILLED_BY_SLURM.contains(terminated.get("reason").text())) {
      return KILLED;
    }
    return code == (int) code ? (int) code : 1;
  }

  /** The Slurm plugin reports a container that runs, but has not passed its probes, as waiting. */
  static boolean runs(Field reported) {
    return reported.get("running").isPresent()
        || reported.get("waiting", "reason").text().startsWith("Waiting for probes");
  }

  static boolean hasStartTime(Field terminated) {
    return !time(terminated.get("startedAt"), Instant.EPOCH).equals(time(Instant.EPOCH));
  }

  static boolean isKnown(Field state) {
    return state.get("waiting").or(state.get("running")).or(state.get("terminated")).isPresent();
  }

  /** The state to write. One that has terminated stays, and so does one that the site omits. */
  static JsonNode next(Field current, Field reported, Instant now) {
    if (current.get("terminated").isPresent() || (isKnown(current) && !isKnown(reported))) {
      return current.node().deepCopy();
    }
    ObjectNode state = Json.object();
    Field ended = reported.get("terminated");
    Field startedAt = current.get("running", "startedAt");
    if (ended.isPresent()) {
      int code = exitCode(ended);
      state
          .putObject("terminated")
          .put("exitCode", code)
          .put("reason", reason(ended, code == 0 ? "Completed" : "Error"))
          .put("startedAt", time(startedAt.or(ended.get("startedAt")), now))
          .put("finishedAt", time(ended.get("finishedAt"), now));
    } else if (runs(reported)) {
      state
          .putObject("running")
          .put("startedAt", time(startedAt.or(reported.get("running", "startedAt")), now));
    } else {
      state.putObject("waiting").put("reason", reason(reported.get("waiting"), "QueuedAtSite"));
    }
    return state;
  }

  /** The state of a container whose job is over, whatever it was doing. */
  static ObjectNode stopped(Field current, JobCause cause, Instant now) {
    if (current.node() instanceof ObjectNode state && current.get("terminated").isPresent()) {
      return state.deepCopy();
    }
    ObjectNode state = Json.object();
    state
        .putObject("terminated")
        .put("exitCode", KILLED)
        .put("reason", cause.reason())
        .put("startedAt", time(current.get("running", "startedAt"), now))
        .put("finishedAt", time(now));
    return state;
  }

  static String time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String time(Field text, Instant fallback) {
    try {
      OffsetDateTime time = OffsetDateTime.parse(text.text());
      // Go writes an unset time as the year 1, and reads no year of five digits.
      return time(time.getYear() > 1970 && time.getYear() < 9999 ? time.toInstant() : fallback);
    } catch (DateTimeParseException e) {
      return time(fallback);
    }
  }

  private static String reason(Field state, String fallback) {
    String reason = state.get("reason").text();
    return REASON.matcher(reason).matches() ? reason : fallback;
  }
}
