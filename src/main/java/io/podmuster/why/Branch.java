package io.podmuster.why;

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

  void print(StringBuilder out, String first, String rest) {
    out.append(first).append(Printable.flattened(text)).append('\n');
    for (int i = 0; i < children.size(); i++) {
      boolean last = i == children.size() - 1;
      children.get(i).print(out, rest + (last ? "└─ " : "├─ "), rest + (last ? "   " : "│  "));
    }
  }
}
