package io.podmuster.kube;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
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

  /** Tests the value of a label, which is null where the label is missing. */
  @FunctionalInterface
  public interface ValueTest {
    boolean passes(@Nullable String value);
  }

  /** Whether labels meet one {@code {key, operator, values}}. */
  public static boolean meets(Field requirement, Map<String, String> labels) {
    return testOf(requirement).passes(labels.get(requirement.get("key").text()));
  }

  /** The same requirement, read once for many values. */
  public static ValueTest testOf(Field requirement) {
    Field values = requirement.get("values");
    Set<String> listed = new HashSet<>(Lists.map(values.items(), Field::text));
    OptionalLong bound = values.item(0).numberInText();
    return switch (requirement.get("operator").text()) {
      case "In" -> listed::contains;
      case "NotIn" -> value -> !listed.contains(value);
      case "Exists" -> value -> value != null;
      case "DoesNotExist" -> value -> value == null;
      case "Gt" -> value -> compare(value, bound) > 0;
      case "Lt" -> value -> compare(value, bound) < 0;
      default -> value -> false;
    };
  }

  private static int compare(@Nullable String value, OptionalLong bound) {
    OptionalLong number =
        value == null ? OptionalLong.empty() : Field.of(TextNode.valueOf(value)).numberInText();
    return number.isPresent() && bound.isPresent()
        ? Long.compare(number.getAsLong(), bound.getAsLong())
        : 0;
  }
}
