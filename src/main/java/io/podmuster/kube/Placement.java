package io.podmuster.kube;

import io.podmuster.json.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Where a pod's tolerations, node selector and required node affinity let it go. */
public final class Placement {
  private Placement() {}

  /** The first taint that keeps a pod with these tolerations away, as {@code key=value:effect}. */
  public static Optional<String> untolerated(List<Field> taints, List<Field> tolerations) {
    return Lists.first(
            taints,
            taint ->
                (taint.get("effect").is("NoSchedule") || taint.get("effect").is("NoExecute"))
                    && !Lists.any(tolerations, toleration -> tolerates(toleration, taint)))
        .map(Placement::describe);
  }

  private static boolean tolerates(Field toleration, Field taint) {
    String key = toleration.get("key").text();
    String effect = toleration.get("effect").text();
    if ((!key.isEmpty() && !taint.get("key").is(key))
        || (!effect.isEmpty() && !taint.get("effect").is(effect))) {
      return false;
    }
    OptionalLong value = taint.get("value").numberInText();
    OptionalLong bound = toleration.get("value").numberInText();
    boolean numbers = value.isPresent() && bound.isPresent();
    return switch (toleration.get("operator").textOr("Equal")) {
      case "Exists" -> true;
      case "Equal" -> toleration.get("value").text().equals(taint.get("value").text());
      case "Gt" -> numbers && value.getAsLong() > bound.getAsLong();
      case "Lt" -> numbers && value.getAsLong() < bound.getAsLong();
      default -> false;
    };
  }

  private static String describe(Field taint) {
    String value = taint.get("value").text();
    return taint.get("key").text()
        + (value.isEmpty() ? "" : "=" + value)
        + ":"
        + taint.get("effect").text();
  }

  /**
   * The field of a pod or template that rules out nodes of which only these labels are known.
   * Demands on other keys, and on a node's fields, pass.
   */
  public static Optional<Field> mismatchWithLabels(Field pod, Map<String, String> labels) {
    for (Map.Entry<String, Field> wanted : pod.get("spec", "nodeSelector").entries().entrySet()) {
      if (labels.containsKey(wanted.getKey())
          && !wanted.getValue().text().equals(labels.get(wanted.getKey()))) {
        return Optional.of(wanted.getValue());
      }
    }
    Field required = requiredNodeAffinity(pod);
    List<Field> terms = required.get("nodeSelectorTerms").items();
    Predicate<Field> holds =
        each -> !labels.containsKey(each.get("key").text()) || Selectors.meets(each, labels);
    boolean matched =
        terms.isEmpty()
            || terms.stream()
                .anyMatch(term -> term.get("matchExpressions").items().stream().allMatch(holds));
    return matched ? Optional.empty() : Optional.of(required);
  }

  public static Field requiredNodeAffinity(Field pod) {
    return pod.get(
        "spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution");
  }
}
