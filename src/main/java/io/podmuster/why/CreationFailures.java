package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.Registry;
import io.podmuster.why.Cause.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the workload's controllers say, in Events and conditions, of pods and children that they
 * cannot create.
 */
final class CreationFailures {
  /** How the API server words a refusal that no later attempt will escape. */
  private static final String INVALID = "\" is invalid: ";

  /** A controller creates pods side by side, so one may succeed just after another has failed. */
  private static final Duration SAME_ATTEMPT = Duration.ofSeconds(2);

  private CreationFailures() {}

  static void explain(WorkloadState snapshot, List<Cause> causes) {
    for (Field object : snapshot.family().owners()) {
      rejection(object, snapshot)
          .ifPresent(
              message ->
                  causes.add(
                      new Cause(
                          Stage.IMPOSSIBLE,
                          "its operator finds %s invalid (%s)"
                              .formatted(Texts.title(object), Texts.quote(message)),
                          "correct the spec")));
    }
    if (!snapshot.lacksPods()) {
      return;
    }
    String made = Progress.made(snapshot);
    refusals(snapshot)
        .findFirst()
        .ifPresent(
            message -> {
              String what =
                  "%s, since creating one failed (%s)".formatted(made, Texts.quote(message));
              causes.add(
                  message.contains(INVALID)
                      ? new Cause(
                          Stage.IMPOSSIBLE, what, "correct the field that the API server names")
                      : new Cause(
                          Stage.REFUSED,
                          isOfQuota(message) ? CauseCode.QUOTA_FULL : CauseCode.REFUSED,
                          what,
                          "remove that obstacle, and the controller will try again"));
            });
  }

  static boolean blamesQuota(WorkloadState snapshot) {
    return refusals(snapshot).anyMatch(CreationFailures::isOfQuota);
  }

  private static boolean isOfQuota(String message) {
    return message.contains("exceeded quota");
  }

  private static Optional<String> rejection(Field object, WorkloadState snapshot) {
    List<OperatorFailures> operators = snapshot.registry().all(OperatorFailures.class);
    Stream<String> inEvents =
        snapshot.around().eventsAbout(Meta.uid(object)).stream()
            .filter(
                event ->
                    Lists.any(operators, operator -> operator.isRejection(event))
                        && !EventSection.lastSeen(event).isBefore(lastEdit(object)))
            .filter(
                event ->
                    !EventSection.lastSeen(event).isBefore(lastCreation(snapshot.family().pods())))
            .map(event -> event.get("message").text());
    return Stream.concat(operators.stream().map(operator -> operator.rejectionOf(object)), inEvents)
        .filter(message -> !message.isEmpty())
        .findFirst();
  }

  /** An Event outlives its cause, so one counts only if no pod has been created since. */
  private static Stream<String> refusals(WorkloadState snapshot) {
    Registry registry = snapshot.registry();
    Instant progress = lastCreation(snapshot.family().pods());

    Stream<Field> events =
        snapshot.events().stream()
            .filter(
                event ->
                    event.get("reason").is("FailedCreate")
                        || Lists.any(
                            registry.all(OperatorFailures.class),
                            operator -> operator.isRefusal(event)))
            .filter(event -> !EventSection.lastSeen(event).plus(SAME_ATTEMPT).isBefore(progress))
            .filter(
                event ->
                    !event.get("message").text().contains(INVALID)
                        || !EventSection.lastSeen(event)
                            .isBefore(lastEdit(snapshot.family().top())));
    Stream<Field> conditions =
        snapshot.family().owners().stream()
            .map(owner -> Conditions.of(owner, "ReplicaFailure"))
            .filter(
                condition ->
                    condition.get("status").is("True")
                        && condition.get("reason").text().startsWith("FailedCreate"));
    return Stream.concat(events, conditions)
        .map(report -> report.get("message").text())
        .filter(
            message ->
                !Lists.any(
                    registry.all(OperatorFailures.Expected.class),
                    expected -> message.contains(expected.text())));
  }

  private static Instant lastCreation(List<Field> pods) {
    return pods.stream().map(Times::created).max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
  }

  /** When the spec was last written, as far as the managed fields tell. */
  private static Instant lastEdit(Field object) {
    return object.get("metadata", "managedFields").items().stream()
        .filter(entry -> entry.get("fieldsV1", "f:spec").isPresent())
        .map(entry -> Times.of(entry.get("time")))
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }
}
