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

  /** The field of a pod or template that rules out a node, if one does. */
  public static Optional<Field> mismatchWithNode(Field pod, Field node) {
    Map<String, String> labels = Meta.labels(node);
    Map<String, String> fields = Map.of("metadata.name", Meta.name(node));
    return mismatch(
        pod,
        labels,
        key -> true,
        term ->
            term.get("matchFields").items().stream()
                .allMatch(each -> Selectors.meets(each, fields)));
  }

  /** The same for nodes of which only some labels are known: demands on other keys pass. */
  public static Optional<Field> mismatchWithLabels(Field pod, Map<String, String> labels) {
    return mismatch(pod, labels, labels::containsKey, term -> true);
  }

  private static Optional<Field> mismatch(
      Field pod,
      Map<String, String> labels,
      Predicate<String> isKnown,
      Predicate<Field> fieldsMatch) {
    for (Map.Entry<String, Field> wanted : pod.get("spec", "nodeSelector").entries().entrySet()) {
      if (isKnown.test(wanted.getKey())
          && !wanted.getValue().text().equals(labels.get(wanted.getKey()))) {
        return Optional.of(wanted.getValue());
      }
    }
    Field required = requiredNodeAffinity(pod);
    List<Field> terms = required.get("nodeSelectorTerms").items();
    Predicate<Field> holds =
        each -> !isKnown.test(each.get("key").text()) || Selectors.meets(each, labels);
    boolean matched =
        terms.isEmpty()
            || terms.stream()
                .filter(fieldsMatch)
                .anyMatch(term -> term.get("matchExpressions").items().stream().allMatch(holds));
    return matched ? Optional.empty() : Optional.of(required);
  }

  public static Field requiredNodeAffinity(Field pod) {
    return pod.get(
        "spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution");
  }
}
