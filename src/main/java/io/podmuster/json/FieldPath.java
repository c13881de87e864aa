package io.podmuster.json;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a value stands, written as Kubernetes writes it: {@code spec.containers[0].name}, {@code
 * metadata.labels[example.com/key]}.
 *
 * <p>A path can lead out of the submitted object, into a training runtime or an embedded document.
 * {@link #toString} then stops at the field that leads there, and {@link #beyond} gives the rest.
 */
public final class FieldPath {
  public static final FieldPath ROOT = new FieldPath(null, Step.FIELD, "", 0);

  private enum Step {
    FIELD,
    KEY,
    INDEX,
    DOCUMENT
  }

  private final @Nullable FieldPath parent;
  private final Step step;
  private final String name;
  private final int index;

  private FieldPath(@Nullable FieldPath parent, Step step, String name, int index) {
    this.parent = parent;
    this.step = step;
    this.name = name;
    this.index = index;
  }

  public static FieldPath of(String... fields) {
    FieldPath path = ROOT;
    for (String field : fields) {
      path = path.field(field);
    }
    return path;
  }

  public FieldPath field(String field) {
    return new FieldPath(this, Step.FIELD, field, 0);
  }

  /** An entry of a map, such as a label or a resource name. */
  public FieldPath key(String key) {
    return new FieldPath(this, Step.KEY, key, 0);
  }

  public FieldPath index(int position) {
    return new FieldPath(this, Step.INDEX, "", position);
  }

  /**
   * The root of another document that this field names or holds.
   *
   * @param document what to call it in a message, such as "TrainingRuntime torch"
   */
  public FieldPath into(String document) {
    return new FieldPath(this, Step.DOCUMENT, document, 0);
  }

  /** The part outside the submitted object, such as "TrainingRuntime torch: spec.mlPolicy". */
  public Optional<String> beyond() {
    List<FieldPath> steps = steps();
    int border = border(steps);
    if (border == steps.size()) {
      return Optional.empty();
    }
    String inner = render(steps.subList(border + 1, steps.size()));
    return Optional.of(steps.get(border).name + (inner.isEmpty() ? "" : ": " + inner));
  }

  /** The way through the submitted object: a String for each member, an Integer for each index. */
  public List<Object> segments() {
    List<Object> segments = new ArrayList<>();
    for (FieldPath each : steps()) {
      if (each.step == Step.DOCUMENT) {
        break;
      }
      segments.add(each.step == Step.INDEX ? each.index : each.name);
    }
    return segments;
  }

  /** The RFC 6901 pointer into the submitted object. */
  public String pointer() {
    StringBuilder pointer = new StringBuilder(64);
    appendPointer(pointer);
    return pointer.toString();
  }

  private void appendPointer(StringBuilder pointer) {
    if (parent == null) {
      return;
    }
    parent.appendPointer(pointer);
    pointer.append('/');
    switch (step) {
      case INDEX -> pointer.append(index);
      case FIELD, KEY -> pointer.append(name.replace("~", "~0").replace("/", "~1"));
      case DOCUMENT -> throw new IllegalStateException("no pointer leads into " + name);
    }
  }

  private List<FieldPath> steps() {
    List<FieldPath> steps = new ArrayList<>();
    for (FieldPath at = this; at.parent != null; at = at.parent) {
      steps.add(at);
    }
    Collections.reverse(steps);
    return steps;
  }

  private static int border(List<FieldPath> steps) {
    int border = 0;
    while (border < steps.size() && steps.get(border).step != Step.DOCUMENT) {
      border++;
    }
    return border;
  }

  private static String render(List<FieldPath> steps) {
    StringBuilder text = new StringBuilder();
    for (FieldPath each : steps) {
      switch (each.step) {
        case FIELD, DOCUMENT -> text.append(text.isEmpty() ? "" : ".").append(each.name);
        case KEY -> text.append('[').append(each.name).append(']');
        case INDEX -> text.append('[').append(each.index).append(']');
      }
    }
    return text.toString();
  }

  @Override
  public String toString() {
    List<FieldPath> steps = steps();
    return render(steps.subList(0, border(steps)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldPath that
        && step == that.step
        && index == that.index
        && name.equals(that.name)
        && Objects.equals(parent, that.parent);
  }

  @Override
  public int hashCode() {
    return (Objects.hashCode(parent) * 31 + name.hashCode()) * 31 + index;
  }

  /** Whether this is a place below the other, in the same document. */
  public boolean isWithin(FieldPath other) {
    for (FieldPath above = parent; above != null; above = above.parent) {
      if (above.equals(other)) {
        return true;
      }
    }
    return false;
  }
}
