package io.podmuster.fit;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values of one key across many nodes or devices, which are known by their numbers. */
final class Column<V> {
  static final int NO_VALUE = -1;

  private final int[] items;
  private final int[] codes;
  private final List<V> values;

  private Column(int[] items, int[] codes, List<V> values) {
    this.items = items;
    this.codes = codes;
    this.values = values;
  }

  static <V> Column<V> empty() {
    return new Builder<V>().build();
  }

  static <V> Map<String, Column<V>> build(Map<String, Builder<V>> builders) {
    Map<String, Column<V>> columns = new HashMap<>();
    builders.forEach((key, builder) -> columns.put(key, builder.build()));
    return columns;
  }

  static final class Builder<V> {
    private final IntStream.Builder items = IntStream.builder();
    private final IntStream.Builder codes = IntStream.builder();
    private final Map<V, Integer> distinct = new LinkedHashMap<>();

    /** Items must come in rising order. */
    void add(int item, V value) {
      items.add(item);
      codes.add(distinct.computeIfAbsent(value, unused -> distinct.size()));
    }

    Column<V> build() {
      return new Column<>(
          items.build().toArray(), codes.build().toArray(), List.copyOf(distinct.keySet()));
    }
  }

  /** Each value once. A value's code is its place here. */
  List<V> values() {
    return values;
  }

  @Nullable V valueOf(int item) {
    int place = Arrays.binarySearch(items, item);
    return place < 0 ? null : values.get(codes[place]);
  }

  /** The items that have a value, and one that passes. */
  BitSet where(Predicate<V> test) {
    boolean[] passes = new boolean[values.size()];
    for (int code = 0; code < passes.length; code++) {
      passes[code] = test.test(values.get(code));
    }
    BitSet found = new BitSet();
    for (int i = items.length - 1; i >= 0; i--) {
      if (passes[codes[i]]) {
        found.set(items[i]);
      }
    }
    return found;
  }

  BitSet present() {
    return where(value -> true);
  }

  /** The code of each of so many items, or {@link #NO_VALUE}. */
  int[] codes(int size) {
    int[] all = new int[size];
    Arrays.fill(all, NO_VALUE);
    for (int i = 0; i < items.length; i++) {
      all[items[i]] = codes[i];
    }
    return all;
  }

  /** Leaves in the set only the items whose value, or lack of one, is the same as this one's. */
  void keepAlike(int item, BitSet set) {
    V own = valueOf(item);
    if (own == null) {
      set.andNot(present());
    } else {
      set.and(where(own::equals));
    }
  }
}
