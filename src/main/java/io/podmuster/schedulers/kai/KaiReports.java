package io.podmuster.schedulers.kai;

import io.podmuster.json.Field;
import io.podmuster.kube.Resources;
import io.podmuster.model.SchedulerReports;
import io.podmuster.rules.queue.SchedulerQueues;
import java.util.List;
import java.util.Optional;

/**
 * What KAI writes into a PodGroup's {@code status.schedulingConditions} (podgroup_types.go;
 * d5bc503a).
 */
final class KaiReports implements SchedulerReports {
  private static final String DUE_TO = " due to: ";

  @Override
  public String reasonIn(String message) {
    // KAI puts each obstacle on a line of its own, and may first say how many pods it found room
    // for.
    if (!message.startsWith("PodSchedulingErrors: ")
        && !message.startsWith("no nodes with enough resources")) {
      return message;
    }
    int reason = message.indexOf(DUE_TO);
    return message
        .substring(reason < 0 ? 0 : reason + DUE_TO.length())
        .replace(". \n", ", ")
        .replaceFirst("^no nodes with enough resources were found: ", "")
        .replaceFirst("\\.\\.$", "");
  }

  @Override
  public String messageOn(Field podGroup) {
    Field condition = latestCondition(podGroup);
    return condition.get("reasons").item(0).get("message").textOr(condition.get("message").text());
  }

  static Optional<SchedulerQueues.Hold> holdOn(Field podGroup) {
    for (Field reason : latestCondition(podGroup).get("reasons").items()) {
      String message = reason.get("message").text();
      Field queue = reason.get("details", "queueDetails");
      Optional<SchedulerQueues.Hold.Type> type =
          switch (reason.get("reason").text()) {
            case "OverLimit" ->
                Optional.of(
                    fullOrTooSmall(
                        queue.get("podGroupRequestedResources"), queue.get("queueResourceLimits")));
            case "NonPreemptibleOverQuota" ->
                Optional.of(
                    fullOrTooSmall(
                        queue.get("podGroupRequestedNonPreemptibleResources"),
                        queue.get("queueDeservedResources")));
            case "QueueDoesNotExist" -> Optional.of(SchedulerQueues.Hold.Type.NEVER);
            default -> Optional.empty();
          };
      if (type.isPresent()) {
        return Optional.of(new SchedulerQueues.Hold(type.get(), message));
      }
    }
    return Optional.empty();
  }

  /** A limit below 0 is none. */
  private static SchedulerQueues.Hold.Type fullOrTooSmall(Field requested, Field limits) {
    Resources needed = Resources.of(requested);
    return Resources.of(limits).amounts().entrySet().stream()
            .anyMatch(
                limit ->
                    limit.getValue().signum() >= 0
                        && needed.get(limit.getKey()).compareTo(limit.getValue()) > 0)
        ? SchedulerQueues.Hold.Type.NEVER
        : SchedulerQueues.Hold.Type.FULL;
  }

  private static Field latestCondition(Field podGroup) {
    List<Field> conditions = podGroup.get("status", "schedulingConditions").items();
    return Kai.POD_GROUP.describes(podGroup)
            && !conditions.isEmpty()
            && !conditions.get(conditions.size() - 1).get("status").is("False")
        ? conditions.get(conditions.size() - 1)
        : Field.ABSENT;
  }
}
