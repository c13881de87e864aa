package io.podmuster.kinds.flux;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import java.math.BigInteger;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * Writes the heartbeat that a resizing ensemble runs with into its YAML, and leaves every other
 * byte alone.
 */
public final class Heartbeat {
  private static final int SECONDS = 60;

  private Heartbeat() {}

  /**
   * The member's YAML with the default spelt out; empty if it needs none, or cannot take it safely.
   */
  public static Optional<String> spellOut(EnsembleMember member) {
    Field logging = member.config().get("logging");
    JsonNode heartbeat = logging.get("heartbeat").node();
    boolean unset =
        heartbeat.isMissingNode() || (heartbeat.isNumber() && heartbeat.doubleValue() == 0);
    if (!member.resizes()
        || !unset
        || !(logging.node().isMissingNode() || logging.node().isObject())) {
      return Optional.empty();
    }
    ObjectNode expected = member.config().node().deepCopy();
    expected.withObjectProperty("logging").put("heartbeat", BigInteger.valueOf(SECONDS));
    String text = member.source().get("ensemble").text();
    try {
      // An anchor can make an edit reach further than it looks, so the result is read back.
      String edited =
          EmbeddedYaml.compose(text) instanceof MappingNode root ? edit(text, root) : text;
      return EmbeddedYaml.read(edited).equals(expected) ? Optional.of(edited) : Optional.empty();
    } catch (EmbeddedYaml.Unreadable e) {
      return Optional.empty();
    }
  }

  private static String edit(String text, MappingNode root) {
    String newline = text.contains("\r\n") ? "\r\n" : "\n";
    if (!(member(root, "logging") instanceof MappingNode logging)) {
      return prepend(
          text,
          root,
          "\"logging\": {\"heartbeat\": " + SECONDS + "}",
          indent -> "logging:" + newline + indent + "  heartbeat: " + SECONDS + newline + indent);
    }
    Node zero = member(logging, "heartbeat");
    if (zero == null) {
      return prepend(
          text,
          logging,
          "\"heartbeat\": " + SECONDS,
          indent -> "heartbeat: " + SECONDS + newline + indent);
    }
    return text.substring(0, offset(text, zero.getStartMark()))
        + SECONDS
        + text.substring(offset(text, zero.getEndMark()));
  }

  /**
   * Makes a new entry the first of a mapping. In flow style it is quoted, so that JSON stays JSON.
   */
  private static String prepend(
      String text, MappingNode mapping, String flowEntry, UnaryOperator<String> blockEntry) {
    if (mapping.getValue().isEmpty()) {
      return insert(text, offset(text, mapping.getEndMark()) - 1, flowEntry);
    }
    Mark first = mapping.getValue().get(0).getKeyNode().getStartMark();
    boolean flow = mapping.getFlowStyle() == FlowStyle.FLOW;
    return insert(
        text,
        offset(text, first),
        flow ? flowEntry + ", " : blockEntry.apply(" ".repeat(first.getColumn())));
  }

  private static @Nullable Node member(MappingNode mapping, String key) {
    Node last = null;
    for (NodeTuple entry : mapping.getValue()) {
      if (entry.getKeyNode() instanceof ScalarNode name && name.getValue().equals(key)) {
        last = entry.getValueNode();
      }
    }
    return last;
  }

  private static int offset(String text, Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }

  private static String insert(String text, int at, String addition) {
    return text.substring(0, at) + addition + text.substring(at);
  }
}
