package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.text.Plural;
import java.util.BitSet;

/** Something that each pod uses up on its node: a resource, a host port, or devices. */
final class Consumption {
  enum Type {
    RESOURCE,
    PORT,
    DEVICE
  }

  private final Type type;
  private final String key;
  private final String name;
  private final Field at;
  private final long each;
  private final long[] offered;
  private final long total;

  /**
   * @param key the same for all pods that draw on one supply
   * @param offered by node
   * @param total what the whole cluster has, which is less than the sum where nodes share it
   */
  Consumption(Type type, String key, String name, Field at, long each, long[] offered, long total) {
    this.type = type;
    this.key = key;
    this.name = name;
    this.at = at;
    this.each = each;
    this.offered = offered;
    this.total = total;
  }

  static BitSet atLeast(long[] amounts, long least) {
    long[] words = new long[(amounts.length + Long.SIZE - 1) / Long.SIZE];
    for (int node = 0; node < amounts.length; node++) {
      words[node / Long.SIZE] |= amounts[node] >= least ? 1L << node : 0;
    }
    return BitSet.valueOf(words);
  }

  Type type() {
    return type;
  }

  String key() {
    return key;
  }

  String name() {
    return name;
  }

  Field at() {
    return at;
  }

  /** At least 1. */
  long each() {
    return each;
  }

  long total() {
    return total;
  }

  BitSet nodesWithEnough() {
    return atLeast(offered, each);
  }

  /** Lowers each node's count to the pods that it has enough for, if each takes this much. */
  void limit(long[] counts, long amount) {
    // Neighbours mostly offer the same, and a division costs more than all the rest.
    long last = -1;
    long pods = 0;
    for (int node = 0; node < counts.length; node++) {
      if (offered[node] != last) {
        last = offered[node];
        pods = last / amount;
      }
      counts[node] = Math.min(counts[node], pods);
    }
  }

  /**
   * Adds on each of these nodes what pods of this size can use there, and never more than the node
   * has.
   */
  void addWholeShares(long[] usable, BitSet nodes, long amount) {
    long last = -1;
    long whole = 0;
    for (int node = amount == 0 ? -1 : nodes.nextSetBit(0);
        node >= 0;
        node = nodes.nextSetBit(node + 1)) {
      if (offered[node] != last) {
        last = offered[node];
        whole = last - last % amount;
      }
      usable[node] = Math.min(usable[node] + whole, last);
    }
  }

  long mostAmong(BitSet nodes) {
    return nodes.stream().mapToLong(node -> offered[node]).max().orElse(0);
  }

  String number(long amount) {
    return type == Type.RESOURCE ? Amounts.format(key, amount) : Long.toString(amount);
  }

  /** Such as "32 nvidia.com/gpu". */
  String describe(long amount) {
    return switch (type) {
      case RESOURCE -> key.equals("pods") ? Plural.of(amount, "pod") : number(amount) + " " + name;
      case PORT -> name + " on " + Plural.of(amount, "node");
      case DEVICE -> Plural.of(amount, "device") + " " + name;
    };
  }
}
