package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * How the stored objects of a kind show how far they have come.
 *
 * @param phase the field that names the state, for a kind that ends without a condition
 * @param suspensions the fields that suspend an object
 * @param hasAllPods whether it wants no more pods than it has running
 */
public record Lifecycle(
    UnaryOperator<Field> phase,
    List<UnaryOperator<Field>> suspensions,
    Predicate<Field> hasAllPods) {
  /** What the job kinds call their last state. */
  private static final Set<String> ENDS =
      Set.of("Complete", "Completed", "Succeeded", "Failed", "JobFinished");

  private static final Set<String> RUNS = Set.of("Running", "Ready", "Available");

  /** Conditions, and {@code spec.suspend}. */
  public static final Lifecycle USUAL =
      new Lifecycle(
          object -> Field.ABSENT,
          List.of(object -> object.get("spec", "suspend")),
          object -> hasCondition(object, RUNS));

  public Lifecycle withPhase(UnaryOperator<Field> field) {
    return new Lifecycle(field, suspensions, hasAllPods);
  }

  public Lifecycle alsoSuspendedBy(UnaryOperator<Field> field) {
    return new Lifecycle(phase, Lists.concat(suspensions, List.of(field)), hasAllPods);
  }

  public Lifecycle runningWhen(Predicate<Field> test) {
    return new Lifecycle(phase, suspensions, test);
  }

  public boolean isFinished(Field object) {
    return Pods.isFinished(object)
        || ENDS.contains(phase.apply(object).text())
        || hasCondition(object, ENDS);
  }

  /** The field that suspends the object, if one does. */
  public Optional<Field> suspension(Field object) {
    return Lists.first(Lists.map(suspensions, field -> field.apply(object)), Field::isTrue);
  }

  /** Whether it has ended or is suspended, and so will make no pod. */
  public boolean isAtRest(Field object) {
    return isFinished(object) || suspension(object).isPresent();
  }

  /** Whether it wants pods that are not running yet. Where the status does not say, it does. */
  public boolean isWaiting(Field object) {
    return !Meta.isTerminating(object) && !isFinished(object) && !hasAllPods.test(object);
  }

  private static boolean hasCondition(Field object, Set<String> types) {
    return object.get("status", "conditions").items().stream()
        .anyMatch(
            condition ->
                condition.get("status").is("True") && types.contains(condition.get("type").text()));
  }
}
