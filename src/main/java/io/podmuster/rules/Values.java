package io.podmuster.rules;

import io.podmuster.json.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Readings that leave a value of the wrong JSON type to the rule about types. */
public final class Values {
  public static final String DNS_LABEL =
      "Use at most 63 lower-case letters, digits and dashes, with no dash at either end.";
  public static final String DNS_SUBDOMAIN =
      "Use at most 253 lower-case letters, digits, dashes and dots, with a letter or digit at each end.";
  public static final String LABEL_VALUE =
      "Use at most 63 letters, digits, dashes, underscores and dots, with a letter or digit at each end.";
  public static final String LABEL_KEY =
      "Use an optional domain and a slash, then at most 63 letters, digits, dashes, underscores and dots.";

  private Values() {}

  /** Absent, or an empty string. */
  public static boolean isBlank(Field field) {
    return field.isAbsent() || field.is("");
  }

  /** A string that is not empty and lacks a form. */
  public static boolean breaks(Field field, Predicate<String> form) {
    return !field.text().isEmpty() && !form.test(field.text());
  }

  /** A number outside these bounds, which an int32 can hold. */
  public static boolean isOutside(Field field, long least, long most) {
    long value = field.numberOr(least);
    return value == (int) value && (value < least || value > most);
  }

  /** Those of the members that an object sets. */
  public static List<String> setAmong(Field object, List<String> members) {
    List<String> set = new ArrayList<>(1);
    for (String member : members) {
      if (object.node().hasNonNull(member)) {
        set.add(member);
      }
    }
    return set;
  }

  /** The {@code name} of each item of a list. */
  public static Set<String> names(Field list) {
    Set<String> names = new HashSet<>();
    list.items().forEach(item -> names.add(item.get("name").text()));
    return names;
  }

  /** The {@code member} of each item that repeats an earlier item's. */
  public static List<Field> repeats(List<Field> items, String member) {
    if (items.size() < 2) {
      return List.of();
    }
    Set<String> seen = new HashSet<>();
    return items.stream()
        .map(item -> item.get(member))
        .filter(value -> !value.text().isEmpty() && !seen.add(value.text()))
        .toList();
  }

  /** Of two fields that conflict, the first, unless only the other is in the submitted object. */
  public static Field nearer(Field first, Field other) {
    return first.path().beyond().isPresent() && other.path().beyond().isEmpty() ? other : first;
  }
}
