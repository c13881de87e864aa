package io.podmuster.kueue;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.KueueKeys;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a template asks of topology-aware scheduling.
 *
 * @param levels the node labels that the flavor's Topology must have
 * @param sliceSize the pods in an outermost slice; 0 if none is stated
 * @param sliceAt the annotation that states it
 */
public record TopologyRequest(boolean asked, List<String> levels, long sliceSize, Field sliceAt) {
  private static final String POD_SET = KueueKeys.PREFIX + "podset-";
  private static final String CONSTRAINTS = POD_SET + "slice-required-topology-constraints";
  static final String GROUP_NAME = POD_SET + "group-name";

  public TopologyRequest {
    levels = List.copyOf(levels);
  }

  public static TopologyRequest of(Field template) {
    if (template.get("metadata", "annotations").isAbsent()) {
      return new TopologyRequest(false, List.of(), 0, template.annotation(CONSTRAINTS));
    }
    Field constraints = template.annotation(CONSTRAINTS);
    Field layers = layers(constraints.text());
    List<String> levels =
        Stream.concat(
                Stream.of("required-topology", "preferred-topology", "slice-required-topology")
                    .map(key -> template.annotation(POD_SET + key)),
                layers.items().stream().map(layer -> layer.get("topology")))
            .map(Field::text)
            .filter(level -> !level.isEmpty())
            .toList();
    boolean asked =
        !levels.isEmpty() || template.annotation(POD_SET + "unconstrained-topology").isPresent();
    Field size = template.annotation(POD_SET + "slice-size");
    return size.isPresent()
        ? new TopologyRequest(asked, levels, size.numberInText().orElse(0), size)
        : new TopologyRequest(asked, levels, layers.item(0).get("size").numberOr(0), constraints);
  }

  private static Field layers(String json) {
    try {
      return json.isEmpty() ? Field.ABSENT : Field.of(Json.mapper().readTree(json));
    } catch (JsonProcessingException e) {
      // Kueue's own webhook refuses this, with the parser's message.
      return Field.ABSENT;
    }
  }
}
