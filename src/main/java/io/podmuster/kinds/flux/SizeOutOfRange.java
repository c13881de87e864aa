package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;

final class SizeOutOfRange extends MiniClusterRule {
  SizeOutOfRange() {
    super(
        "flux.size-out-of-range",
        "A MiniCluster's size is below 1 or minSize, or above maxSize or the ceiling that was frozen at its creation. The operator stalls, or silently undoes the resize.");
  }

  @Override
  void check(Field cluster, Field spec, Report report) {
    long size = spec.get("size").numberOr(1);
    long min = spec.get("minSize").numberOr(0);
    long max = spec.get("maxSize").numberOr(0);
    long frozen = cluster.get("status", "maximumSize").numberOr(0);
    if (size < 1 || size > Integer.MAX_VALUE) {
      report.add(
          spec.get("size"),
          "The size is %d, but must be from 1 to 2147483647. %s".formatted(size, STALLS),
          "Use a size of at least 1. To stop the pods, delete the MiniCluster.");
    } else if (frozen > 0 && size > frozen) {
      report.add(
          spec.get("size"),
          "The size %d is above the ceiling of %d (status.maximumSize): Flux was told of only that many hosts when the MiniCluster was created."
              .formatted(size, frozen),
          "Use at most %d, or create the MiniCluster anew with a larger maxSize."
              .formatted(frozen));
    } else if (max != 0 && size > max) {
      report.add(
          spec.get("size"),
          "The size %d is above the ceiling of %d (maxSize). %s".formatted(size, max, STALLS),
          "Lower size, or give a new MiniCluster a larger maxSize.");
    } else if (min > size && (max == 0 || min <= max)) {
      // A running cluster gets here by being shrunk, a new one by a wrong bound.
      report.add(
          spec.get(frozen == 0 ? "minSize" : "size"),
          "The size %d is below minSize %d. %s".formatted(size, min, STALLS),
          "Keep size at or above minSize.");
    }
    if (min < 0) {
      report.add(
          spec.get("minSize"),
          "minSize is %d, but it is the number of brokers that Flux waits for.".formatted(min),
          "Remove it, or use a number from 1 to size.");
    } else if (max > 0 && min > max) {
      report.add(
          spec.get("minSize"),
          "minSize %d is above maxSize %d. %s".formatted(min, max, STALLS),
          "Keep minSize <= size <= maxSize.");
    }
    if (frozen > 0 && max > frozen) {
      report.add(
          spec.get("maxSize"),
          "maxSize %d is above the ceiling of %d (status.maximumSize), which was frozen when the MiniCluster was created."
              .formatted(max, frozen),
          "Create the MiniCluster anew with the larger maxSize.");
    }
  }
}
