package io.podmuster.gate.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.Gang;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a group remembers of its own start, so that pods added later never become a condition for
 * the repair of those that run. It is kept in two annotations of the PodGroup.
 *
 * @param sizes the pods of each role that start, or started, together
 * @param started whether a member has had a node since the group was last without active pods
 */
public record StartRecord(Map<String, Long> sizes, boolean started) {
  /** Keeps the annotation below 20 kB. Further roles count as added later. */
  private static final int MOST_ROLES = 256;

  static StartRecord of(Field group) {
    Map<String, Long> sizes = new LinkedHashMap<>();
    for (String entry : group.annotation(StoredFormat.SIZES).text().split(",", -1)) {
      int equals = entry.lastIndexOf('=');
      if (equals >= 0) {
        Ordinals.parse(entry.substring(equals + 1))
            .ifPresent(size -> sizes.put(entry.substring(0, equals), size));
      }
    }
    return new StartRecord(sizes, group.annotation(StoredFormat.STARTED).is("true"));
  }

  /** The most pods of a part that a started group may wait for. */
  long limit(Gang.Part part, long placed) {
    if (!sizes.isEmpty()) {
      return Math.max(placed, sizes.getOrDefault(part.podSet().role(), 0L));
    }
    // Without a record, a pod that has no node may be a scale-up, unless it is a head or a wave.
    return placed == 0 && (part.isHead() || part.comesLater()) ? part.pods() : placed;
  }

  /** Sets the two annotations, with null for one that is to go. */
  void writeTo(ObjectNode annotations) {
    annotations.put(
        StoredFormat.SIZES,
        sizes.isEmpty()
            ? null
            : sizes.entrySet().stream()
                .limit(MOST_ROLES)
                .map(size -> size.getKey() + "=" + size.getValue())
                .collect(Collectors.joining(",")));
    annotations.put(StoredFormat.STARTED, started ? "true" : null);
  }
}
