package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * The queue of a Volcano PodGroup, for the rules and the controller alike.
 *
 * @param at the workload's field that names the queue, or would
 */
public record VolcanoQueue(Field at, String name) {
  public static final String ANNOTATION = "scheduling.volcano.sh/queue-name";
  public static final String LABEL = "volcano.sh/queue-name";
  static final String DEFAULT = "default";

  /**
   * For a group that Podmuster makes.
   *
   * @param pods a pod or template for each role in the group
   * @param workloads the object that runs them, then those above it
   * @param ofPolicy the field of the workload's own that names a queue, if it has one
   */
  public static VolcanoQueue ofGang(
      List<Field> pods, List<Field> workloads, Field ofPolicy, Field namespace) {
    Stream<Field> keys =
        Stream.concat(pods.stream(), workloads.stream())
            .flatMap(object -> Stream.of(annotationOn(object), object.label(LABEL)));
    Field at =
        Stream.concat(keys, Stream.of(ofPolicy))
            .filter(queue -> !queue.text().isEmpty())
            .findFirst()
            .orElse(pods.isEmpty() ? Field.ABSENT : annotationOn(pods.get(0)));
    return statedAt(at, namespace);
  }

  /** A namespace's queue replaces the default one, as in Volcano's mutate_podgroup.go (1.16). */
  public static VolcanoQueue statedAt(Field at, Field namespace) {
    String name = at.textOr(DEFAULT);
    return new VolcanoQueue(at, name.equals(DEFAULT) ? annotationOn(namespace).textOr(name) : name);
  }

  public static Field annotationOn(Field object) {
    return object.annotation(ANNOTATION);
  }

  /** Whether the workload or its namespace chose it. */
  public boolean isNamed() {
    return !at.text().isEmpty() || !name.equals(DEFAULT);
  }
}
