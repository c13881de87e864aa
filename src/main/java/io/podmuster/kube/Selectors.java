package io.podmuster.kube;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Evaluates label selectors and node selector requirements. */
public final class Selectors {
  private Selectors() {}

  /** Whether a LabelSelector matches. An absent one matches nothing, an empty one everything. */
  public static boolean matches(Field selector, Map<String, String> labels) {
    return selector.isPresent()
        && selector.get("matchLabels").entries().entrySet().stream()
            .allMatch(entry -> entry.getValue().text().equals(labels.get(entry.getKey())))
        && selector.get("matchExpressions").items().stream()
            .allMatch(requirement -> meets(requirement, labels));
  }

  /** Whether labels meet one {@code {key, operator, values}}. */
  public static boolean meets(Field requirement, Map<String, String> labels) {
    String value = labels.get(requirement.get("key").text());
    Field values = requirement.get("values");
    boolean listed = value != null && values.items().stream().anyMatch(each -> each.is(value));
    return switch (requirement.get("operator").text()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> value != null;
      case "DoesNotExist" -> value == null;
      case "Gt" -> compare(value, values.item(0)) > 0;
      case "Lt" -> compare(value, values.item(0)) < 0;
      default -> false;
    };
  }

  private static int compare(@Nullable String value, Field bound) {
    OptionalLong left =
        value == null ? OptionalLong.empty() : Field.of(TextNode.valueOf(value)).numberInText();
    OptionalLong right = bound.numberInText();
    return left.isPresent() && right.isPresent()
        ? Long.compare(left.getAsLong(), right.getAsLong())
        : 0;
  }
}
