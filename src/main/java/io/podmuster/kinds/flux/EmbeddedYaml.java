package io.podmuster.kinds.flux;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.json.Work;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads YAML 1.1 as the ensemble runner's Python library does, within limits. It runs nothing. */
final class EmbeddedYaml extends SafeConstructor {
  /** A hundred times the largest published ensemble, and a few milliseconds of parsing. */
  static final int MAX_LENGTH = 256 * 1024;

  private static final int MAX_VALUES = 100_000;
  private static final int MAX_DEPTH = 50;
  private static final int STEPS_PER_EVENT = 40;
  private static final int STEPS_PER_VALUE = 4;
  private static final int STEPS_PER_EXCEPTION = 1000;
  private static final Resolver TAGS = new Resolver();

  /** The text cannot be read. */
  static final class Unreadable extends Exception {
    private static final long serialVersionUID = 1L;

    /** False if the text only passes Podmuster's limits, and the runner may well read it. */
    final boolean invalid;

    Unreadable(String message, boolean invalid) {
      super(message, null, false, false);
      this.invalid = invalid;
    }
  }

  private record Composed(@Nullable Node root, @Nullable Unreadable problem) {}

  private record MeteredParser(Parser parser) implements Parser {
    @Override
    public boolean checkEvent(Event.ID choice) {
      return parser.checkEvent(choice);
    }

    @Override
    public Event peekEvent() {
      return parser.peekEvent();
    }

    @Override
    public Event getEvent() {
      Work.spend(STEPS_PER_EVENT);
      return parser.getEvent();
    }
  }

  private final int maxValues;
  private int values;

  private EmbeddedYaml(int maxValues) {
    super(new LoaderOptions());
    this.maxValues = maxValues;
  }

  /** The syntax tree, with positions; null for a text without a document. */
  static @Nullable Node compose(String text) throws Unreadable {
    Composed composed =
        Work.once(
            text,
            Composed.class,
            () -> {
              try {
                return new Composed(parse(text), null);
              } catch (Unreadable e) {
                return new Composed(null, e);
              }
            });
    if (composed.problem() != null) {
      throw composed.problem();
    }
    return composed.root();
  }

  private static @Nullable Node parse(String text) throws Unreadable {
    if (text.length() > MAX_LENGTH) {
      throw new Unreadable("it is longer than " + MAX_LENGTH / 1024 + " KiB", false);
    }
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(MAX_VALUES);
    options.setNestingDepthLimit(MAX_DEPTH);
    try {
      Work.spend(STEPS_PER_EVENT + 2L * text.length());
      Parser events = new MeteredParser(new ParserImpl(new StreamReader(text), options));
      return new Composer(events, TAGS, options).getSingleNode();
    } catch (MarkedYAMLException e) {
      String line =
          e.getProblemMark() == null ? "" : " in line " + (e.getProblemMark().getLine() + 1);
      throw new Unreadable(e.getProblem() + line, true);
    } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new Unreadable(String.valueOf(e.getMessage()), false);
    }
  }

  static JsonNode read(String text) throws Unreadable {
    return read(text, 1);
  }

  /**
   * One of several texts that are held at once, and so share the limit on what aliases expand to.
   */
  static JsonNode read(String text, int texts) throws Unreadable {
    Node root = compose(text);
    return root == null
        ? MissingNode.getInstance()
        : new EmbeddedYaml(MAX_VALUES / texts).tree(root, 0);
  }

  private JsonNode tree(Node node, int depth) throws Unreadable {
    Work.spend(STEPS_PER_VALUE);
    if (++values > maxValues || depth > MAX_DEPTH) {
      throw new Unreadable(
          "its aliases expand to more than " + maxValues + " values or " + MAX_DEPTH + " levels",
          false);
    }
    if (node instanceof MappingNode mapping) {
      return mapping(mapping, depth);
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode items = Json.array();
      for (Node item : sequence.getValue()) {
        items.add(tree(item, depth + 1));
      }
      return items;
    }
    return node instanceof ScalarNode scalar ? scalar(scalar) : MissingNode.getInstance();
  }

  private ObjectNode mapping(MappingNode mapping, int depth) throws Unreadable {
    ObjectNode members = Json.object();
    for (NodeTuple entry : mapping.getValue()) {
      JsonNode value = tree(entry.getValueNode(), depth + 1);
      if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
        for (JsonNode merged : value.isArray() ? value : List.of(value)) {
          Work.spend((long) STEPS_PER_VALUE * merged.size());
          merged.forEachEntry(members::putIfAbsent);
        }
      } else if (entry.getKeyNode() instanceof ScalarNode key) {
        members.set(key.getValue(), value);
      }
    }
    return members;
  }

  private JsonNode scalar(ScalarNode scalar) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    Tag tag = scalar.getTag();
    // Python takes "1e3" for a string: its floats need a dot.
    boolean typed =
        tag.equals(Tag.INT)
            || tag.equals(Tag.BOOL)
            || (tag.equals(Tag.FLOAT) && scalar.getValue().contains("."));
    try {
      Object value = typed && scalar.getValue().length() < 100 ? constructObject(scalar) : null;
      if (value instanceof Number number) {
        Work.spend(10 + scalar.getValue().length());
        return value instanceof Double
            ? nodes.numberNode(number.doubleValue())
            : nodes.numberNode(new BigInteger(number.toString()));
      }
      if (value instanceof Boolean flag) {
        return nodes.booleanNode(flag);
      }
    } catch (Work.Spent e) {
      throw e;
    } catch (RuntimeException e) {
      // An explicit tag that does not fit its text, such as "!!int many".
      Work.spend(STEPS_PER_EXCEPTION);
      return nodes.textNode(scalar.getValue());
    }
    return tag.equals(Tag.NULL) ? nodes.nullNode() : nodes.textNode(scalar.getValue());
  }
}
