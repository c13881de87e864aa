package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * How a kind's operator says that it cannot make an object's pods, for {@code podmuster why}. The
 * Event {@code FailedCreate} and the condition {@code ReplicaFailure} are read for every kind.
 */
public final class OperatorFailures implements Contribution {
  private final List<Kind> kinds;
  private final Predicate<Field> rejection;
  private final Predicate<Field> refusal;
  private final Function<Field, String> rejectionInStatus;

  private OperatorFailures(
      List<Kind> kinds,
      Predicate<Field> rejection,
      Predicate<Field> refusal,
      Function<Field, String> rejectionInStatus) {
    this.kinds = kinds;
    this.rejection = rejection;
    this.refusal = refusal;
    this.rejectionInStatus = rejectionInStatus;
  }

  /**
   * The text of a refusal that an operator provokes on purpose, to make one pod wait for another.
   */
  public record Expected(String text) implements Contribution {}

  public static OperatorFailures of(Kind... kinds) {
    return new OperatorFailures(List.of(kinds), event -> false, event -> false, object -> "");
  }

  /** The reasons, as a pattern, of the Events that say that the operator finds the spec invalid. */
  public OperatorFailures rejectingWith(String reasons) {
    return new OperatorFailures(kinds, matching("reason", reasons), refusal, rejectionInStatus);
  }

  /**
   * The same for an operator that writes it into the status. The message is empty if it has not.
   */
  public OperatorFailures rejectingIn(Function<Field, String> message) {
    return new OperatorFailures(kinds, rejection, refusal, message);
  }

  /** The reasons, as a pattern, of the Events that say that a child could not be created. */
  public OperatorFailures failingWith(String reasons) {
    return new OperatorFailures(
        kinds, rejection, refusal.or(matching("reason", reasons)), rejectionInStatus);
  }

  /** The same for an operator whose reason does not tell that from other failures. */
  public OperatorFailures failingWithMessage(String pattern) {
    return new OperatorFailures(
        kinds, rejection, refusal.or(matching("message", pattern)), rejectionInStatus);
  }

  private static Predicate<Field> matching(String field, String pattern) {
    Pattern compiled = Pattern.compile(pattern, Pattern.DOTALL);
    return event -> compiled.matcher(event.get(field).text()).matches();
  }

  public boolean isRejection(Field event) {
    return covers(event.get("involvedObject")) && rejection.test(event);
  }

  public boolean isRefusal(Field event) {
    return covers(event.get("involvedObject")) && refusal.test(event);
  }

  /** Empty if the status does not call the spec invalid. */
  public String rejectionOf(Field object) {
    return covers(object) ? rejectionInStatus.apply(object) : "";
  }

  private boolean covers(Field object) {
    return Lists.any(kinds, kind -> kind.describes(object));
  }
}
