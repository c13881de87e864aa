package io.podmuster.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Shape;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Concern;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.settings.Settings;

/** Drops from an object what nobody reads from a cache. */
final class Trim {

  private static final Shape OBJECT =
      Shape.WHOLE.with(
          "metadata",
          Shape.allBut("managedFields")
              .with(
                  "annotations", Shape.allBut("kubectl.kubernetes.io/last-applied-configuration")));

  private static final Shape CONTAINER = Shape.only("name", "resources", "restartPolicy");

  private static final Shape POD =
      OBJECT
          .with("status", Shape.only("phase"))
          .with(
              "spec",
              Shape.only(
                      "nodeName",
                      "overhead",
                      "priorityClassName",
                      "resources",
                      "schedulerName",
                      "schedulingGates",
                      "schedulingGroup")
                  .with("containers", CONTAINER)
                  .with("initContainers", CONTAINER));

  private static final Shape UNRELATED =
      Shape.only("apiVersion", "kind")
          .with(
              "metadata",
              Shape.only(
                  "name",
                  "namespace",
                  "uid",
                  "resourceVersion",
                  "ownerReferences",
                  "deletionTimestamp"));

  private Trim() {}

  /** What can be left out while an object is read, before anything is known of it. */
  static Shape shapeOf(Kind kind) {
    return kind.equals(Kinds.POD) ? POD : OBJECT;
  }

  /** Whether the same object would be trimmed otherwise under the other settings. */
  static boolean differs(Kind kind, Registry registry, Settings one, Settings other) {
    return isFiltered(kind, registry) && !Concern.isSameUnder(one, other);
  }

  private static boolean isFiltered(Kind kind, Registry registry) {
    return !kind.equals(Kinds.POD)
        && registry
            .findDefinition(kind)
            .filter(definition -> definition.has(Trait.KUBERNETES_OWN))
            .isPresent();
  }

  /** Changes the object in place. */
  static Field forCache(Kind kind, Field object, Registry registry, Settings settings) {
    shapeOf(kind).prune(object.node());
    if (isFiltered(kind, registry) && !Concern.covers(object, registry, settings)) {
      // Most of a cluster's Deployments and Jobs are none of Podmuster's business.
      UNRELATED.prune(object.node());
    } else if (registry.isJudged(kind)
        && registry.definitionOf(kind).lifecycle().isFinished(object)) {
      // It is not judged again, and the size of a group depends on no script or variable.
      dropPrograms(object.node().path("spec"));
    }
    return object;
  }

  private static void dropPrograms(JsonNode node) {
    CONTAINER.prune(node.path("containers"));
    CONTAINER.prune(node.path("initContainers"));
    node.forEach(Trim::dropPrograms);
  }
}
