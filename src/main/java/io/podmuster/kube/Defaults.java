package io.podmuster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Json;
import java.util.List;
import java.util.Optional;

/**
 * Fills in defaults as the API server does, so that an object from a file gets the verdict that it
 * would get in a webhook.
 */
public final class Defaults {
  private static final String EACH = "*";

  private Defaults() {}

  public static void fill(JsonNode node, String path, int value) {
    fill(node, path, IntNode.valueOf(value));
  }

  public static void fill(JsonNode node, String path, String value) {
    fill(node, path, TextNode.valueOf(value));
  }

  /**
   * As with a CRD's schema, a default applies only where its parent is present. A star stands for
   * each item of a list.
   */
  private static void fill(JsonNode node, String path, JsonNode value) {
    int dot = path.indexOf('.');
    if (dot < 0) {
      if (node instanceof ObjectNode parent) {
        parent.putIfAbsent(path, value);
      }
      return;
    }
    String first = path.substring(0, dot);
    for (JsonNode child : first.equals(EACH) ? node : List.of(node.path(first))) {
      fill(child, path.substring(dot + 1), value);
    }
  }

  /** The mapping under a name, made if it is missing; empty if something else stands there. */
  public static Optional<ObjectNode> mappingAt(ObjectNode parent, String name) {
    parent.putIfAbsent(name, Json.object());
    return parent.get(name) instanceof ObjectNode mapping ? Optional.of(mapping) : Optional.empty();
  }
}
