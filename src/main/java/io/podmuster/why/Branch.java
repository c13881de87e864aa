package io.podmuster.why;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.text.Plural;
import io.podmuster.text.Printable;
import java.util.ArrayList;
import java.util.List;

/** A line of the tree, and the lines below it. */
record Branch(String text, List<Branch> children) {
  Branch {
    children = List.copyOf(children);
  }

  static Branch leaf(String text) {
    return new Branch(text, List.of());
  }

  /** The first few, and a line that counts the rest. */
  static List<Branch> atMost(int most, List<Branch> branches, String noun) {
    if (branches.size() <= most) {
      return branches;
    }
    List<Branch> shown = new ArrayList<>(branches.subList(0, most));
    shown.add(leaf("and " + Plural.of(branches.size() - most, "more " + noun)));
    return shown;
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object().put("text", Printable.flattened(text));
    ArrayNode below = json.putArray("children");
    children.forEach(child -> below.add(child.toJson()));
    return json;
  }

  void print(StringBuilder out, String first, String rest) {
    out.append(first).append(Printable.flattened(text)).append('\n');
    for (int i = 0; i < children.size(); i++) {
      boolean last = i == children.size() - 1;
      children.get(i).print(out, rest + (last ? "└─ " : "├─ "), rest + (last ? "   " : "│  "));
    }
  }
}
