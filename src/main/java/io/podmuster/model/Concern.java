package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.settings.Settings;
import java.util.List;
import java.util.function.Predicate;

/**
 * Says which objects of Kubernetes' own kinds concern Podmuster. Only those are sent to it and
 * cached whole; every object of a supported custom kind is.
 *
 * <p>The chart's template {@code podmuster.concerned} says the same in CEL, and {@code ConcernIT}
 * holds the two together on a real API server.
 */
public final class Concern {

  /**
   * An object with more labels, annotations or containers counts unread. The API server gives up on
   * a match condition at a cost of 1,000,000 and may then admit the object unjudged. A key of the
   * greatest length costs up to 450, and an update of a CronJob has twelve maps of them.
   */
  public static final int MOST_ENTRIES = 100;

  /** The same for the names in one container's requests or limits. */
  public static final int MOST_RESOURCES = 16;

  private Concern() {}

  /** For a pod, or an object with a pod template or a Job template. */
  public static boolean covers(Field object, Registry registry, Settings settings) {
    List<Integration.KeyMark> marks = registry.all(Integration.KeyMark.class);
    Field job = object.get("spec", "jobTemplate");
    return Lists.any(
        List.of(object, object.get("spec", "template"), job, job.get("spec", "template")),
        part ->
            hasSchedulingField(part)
                || hasSchedulingKey(part.get("metadata", "labels"), marks)
                || hasSchedulingKey(part.get("metadata", "annotations"), marks)
                || (settings.queue().required() && mayAskForDevices(part)));
  }

  /**
   * Whether any other object is still worth holding against the nodes and its namespace: it has
   * several pods, or asks for devices.
   */
  public static boolean isSizeable(Field object) {
    Field spec = object.get("spec", "jobTemplate").or(object).get("spec");
    return spec.get("replicas").or(spec.get("parallelism")).numberOr(1) > 1
        || asksForDevices(object);
  }

  public static boolean asksForDevices(Field object) {
    return mayAskForDevices(
        object.get("spec", "jobTemplate").or(object).get("spec", "template").or(object));
  }

  public static boolean isSameUnder(Settings one, Settings other) {
    return one.queue().required() == other.queue().required();
  }

  private static boolean hasSchedulingField(Field part) {
    Field spec = part.get("spec");
    return spec.get("resourceClaims").isPresent()
        || spec.get("schedulingGroup").isPresent()
        || spec.get("scheduling").isPresent()
        || !Pods.scheduler(part).equals(Pods.DEFAULT_SCHEDULER);
  }

  private static boolean hasSchedulingKey(Field map, List<Integration.KeyMark> marks) {
    return mayHold(map, MOST_ENTRIES, key -> Lists.any(marks, mark -> mark.isIn(key)));
  }

  /** The name of an extended resource always has a domain. */
  private static boolean mayAskForDevices(Field part) {
    List<Field> containers = Pods.containers(part);
    Predicate<Field> extended = list -> mayHold(list, MOST_RESOURCES, name -> name.contains("/"));
    return containers.size() > MOST_ENTRIES
        || Lists.any(
            containers,
            container ->
                extended.test(container.get("resources", "limits"))
                    || extended.test(container.get("resources", "requests")));
  }

  private static boolean mayHold(Field map, int most, Predicate<String> key) {
    return map.node().size() > most
        || map.node().properties().stream().anyMatch(entry -> key.test(entry.getKey()));
  }
}
