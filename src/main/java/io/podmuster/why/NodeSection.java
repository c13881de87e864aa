package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.Holds;
import io.podmuster.model.Gangs;
import io.podmuster.model.Level;
import io.podmuster.model.Workload;
import io.podmuster.text.Plural;
import io.podmuster.why.Cause.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Whether any node could hold each pod that has none, and whether all nodes could hold a gang. */
final class NodeSection {
  private static final int MOST_SHOWN = 5;

  /** Each shape is tried on every node. */
  private static final int MOST_SHAPES = 100;

  /** What Cluster Autoscaler and Karpenter record when they add a node for a pod. */
  private static final Set<String> SCALE_UP = Set.of("TriggeredScaleUp", "Nominated");

  private NodeSection() {}

  /**
   * Pods that ask the same of a node.
   *
   * @param together how many of them a gang needs at once
   * @param complete false for a template, or a pod that Kueue may still give tolerations
   */
  private record Shape(String name, Field pod, long together, boolean complete) {}

  static List<Branch> describe(WorkloadState snapshot, List<Cause> causes) {
    List<Shape> shapes = snapshot.livePods() == 0 ? ofTemplates(snapshot) : ofPods(snapshot);
    boolean elsewhere =
        snapshot.family().top().get("spec", "managedBy").is(KueueKeys.PREFIX + "multikueue");
    List<Field> nodes =
        shapes.isEmpty() || elsewhere ? null : snapshot.cluster().list(Kinds.NODE, "").orElse(null);
    if (nodes == null) {
      return List.of();
    }
    Set<String> devices =
        snapshot.cluster().list(Kinds.DEVICE_CLASS, "").orElse(List.of()).stream()
            .map(each -> each.get("spec", "extendedResourceName").text())
            .collect(Collectors.toSet());
    boolean growing =
        snapshot.events().stream().anyMatch(event -> SCALE_UP.contains(event.get("reason").text()));
    List<Branch> lines = new ArrayList<>();
    for (Shape shape : shapes.subList(0, Math.min(shapes.size(), MOST_SHAPES))) {
      Resources requests = Resources.ofPod(shape.pod()).only(name -> !devices.contains(name));
      NodeFit fit = NodeFit.of(shape.pod(), requests, shape.complete(), nodes);
      Optional<Cause> cause = cause(shape, fit, growing);
      cause.ifPresent(causes::add);
      lines.add(cause.isPresent() ? 0 : lines.size(), Branch.leaf(line(shape, fit, nodes.size())));
    }
    return List.of(
        new Branch("Nodes, if they were empty", Branch.atMost(MOST_SHOWN, lines, "pod shape")));
  }

  private static String line(Shape shape, NodeFit fit, int nodes) {
    return "%s: fits %d of %s".formatted(shape.name(), fit.nodes(), Plural.of(nodes, "node"))
        + (fit.obstacles().isEmpty() ? "" : " (" + fit.describeObstacles() + ")")
        + (fit.nodes() > 0 && shape.together() > 1
            ? ", with room for %d where the gang needs %d".formatted(fit.room(), shape.together())
            : "")
        + (shape.pod().get("spec", "resourceClaims").items().isEmpty()
            ? ""
            : "; device claims not checked");
  }

  private static Optional<Cause> cause(Shape shape, NodeFit fit, boolean growing) {
    if (fit.room() >= Math.max(1, shape.together())) {
      return Optional.empty();
    }
    String what =
        fit.nodes() == 0
            ? "no node could hold "
                + shape.name()
                + (fit.obstacles().isEmpty() ? "" : " (" + fit.describeObstacles() + ")")
            : "the gang needs %d pods like %s at once, and the nodes have room for %d"
                .formatted(shape.together(), shape.name(), fit.room());
    return Optional.of(
        growing
            ? new Cause(Stage.MEMBERS, what, "wait for the nodes that the autoscaler is adding")
            : new Cause(
                Stage.NO_NODE,
                what,
                "change what the pods ask for, or add suitable nodes unless an autoscaler will"));
  }

  private static List<Shape> ofTemplates(WorkloadState snapshot) {
    Map<String, Long> together = new HashMap<>();
    for (Workload workload : snapshot.workloads()) {
      Arrays.stream(Level.values())
          .flatMap(level -> Gangs.at(level, workload).stream())
          .forEach(
              gang ->
                  gang.parts()
                      .forEach(
                          part ->
                              together.merge(
                                  part.podSet().role(),
                                  part.firstWave() - (gang.firstWave() - gang.minimum()),
                                  Math::min)));
    }
    return snapshot.podSets().stream()
        .filter(set -> set.total() > 0 && set.template().label(Keys.OFFLOAD).isAbsent())
        .map(
            set ->
                new Shape(
                    "a " + set.role() + " pod",
                    set.template(),
                    together.getOrDefault(set.role(), 1L),
                    false))
        .toList();
  }

  private static List<Shape> ofPods(WorkloadState snapshot) {
    Map<Object, Shape> shapes = new LinkedHashMap<>();
    for (Group group : snapshot.groups()) {
      // Members beyond the minimum may stay behind, and they may all be of one shape.
      long spare =
          group.minimum() == 0 ? Integer.MAX_VALUE : Math.max(0, group.members() - group.minimum());
      group.pods().stream()
          .filter(
              pod ->
                  PodState.of(pod).compareTo(PodState.UNSCHEDULED) <= 0
                      && pod.label(Keys.OFFLOAD).isAbsent())
          .collect(
              Collectors.groupingBy(NodeSection::demands, LinkedHashMap::new, Collectors.toList()))
          .forEach(
              (demands, pods) ->
                  shapes.merge(
                      demands,
                      new Shape(
                          "pod " + Meta.name(pods.get(0)),
                          pods.get(0),
                          pods.size() - spare,
                          !Pods.hasGate(pods.get(0), Holds.ADMISSION_GATE)),
                      (first, next) -> next.together() > first.together() ? next : first));
    }
    return List.copyOf(shapes.values());
  }

  private static Object demands(Field pod) {
    Field spec = pod.get("spec");
    return List.of(
        Resources.ofPod(pod),
        spec.get("nodeSelector").node(),
        spec.get("affinity", "nodeAffinity").node(),
        spec.get("tolerations").node());
  }
}
