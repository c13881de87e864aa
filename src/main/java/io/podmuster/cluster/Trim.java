package io.podmuster.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Shape;
import io.podmuster.judge.Waiting;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Concern;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.settings.Settings;
import java.util.Map;

/** Drops from an object what nobody reads from a cache. */
final class Trim {

  private static final Shape OBJECT =
      Shape.WHOLE.with(
          "metadata",
          Shape.allBut("managedFields")
              .with(
                  "annotations", Shape.allBut("kubectl.kubernetes.io/last-applied-configuration")));

  private static final Shape CONTAINER = Shape.only("name", "resources", "restartPolicy");

  /** What decides whether a pod may be created and where it fits. */
  private static final Shape WITHOUT_PROGRAM =
      Shape.only("name", "image", "ports", "resources", "restartPolicy", "securityContext");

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

  private static final Shape IDENTITY =
      Shape.only("apiVersion", "kind")
          .with(
              "metadata",
              Shape.only("name", "namespace", "uid", "resourceVersion", "deletionTimestamp"));

  /** The kinds that are only looked up, and of which a cluster has many, large or busy objects. */
  private static final Map<Kind, Shape> LOOKED_UP =
      Map.of(
          Kinds.NODE,
          Shape.only("apiVersion", "kind")
              .with("metadata", Shape.only("name", "uid", "resourceVersion", "labels"))
              .with(
                  "spec",
                  Shape.only("unschedulable").with("taints", Shape.only("key", "value", "effect")))
              .with("status", Shape.only("allocatable", "capacity")),
          Kinds.RESOURCE_SLICE,
          IDENTITY.with("spec", Shape.allBut("sharedCounters")),
          Kinds.DAEMON_SET,
          IDENTITY
              .with("status", Shape.only("numberReady"))
              .with(
                  "spec",
                  Shape.only()
                      .with(
                          "template",
                          Shape.only()
                              .with(
                                  "spec",
                                  Shape.only(
                                          "affinity",
                                          "nodeSelector",
                                          "priorityClassName",
                                          "resources",
                                          "tolerations")
                                      .with("containers", CONTAINER)
                                      .with("initContainers", CONTAINER)))),
          Kinds.PERSISTENT_VOLUME_CLAIM,
          IDENTITY
              .with("spec", Shape.only("accessModes", "storageClassName", "volumeName"))
              .with("status", Shape.only("phase")),
          Kinds.PERSISTENT_VOLUME,
          IDENTITY.with("spec", Shape.allBut("claimRef").with("csi", Shape.only("driver"))),
          Kinds.SERVICE_ACCOUNT,
          IDENTITY,
          Kinds.CONFIG_MAP,
          IDENTITY);

  private Trim() {}

  /** What can be left out while an object is read, before anything is known of it. */
  static Shape shapeOf(Kind kind) {
    return kind.equals(Kinds.POD) ? POD : LOOKED_UP.getOrDefault(kind, OBJECT);
  }

  /** Whether the same object would be trimmed otherwise under the other settings. */
  static boolean differs(Kind kind, Registry registry, Settings one, Settings other) {
    return isFiltered(kind, registry) && !Concern.isSameUnder(one, other);
  }

  private static boolean isFiltered(Kind kind, Registry registry) {
    return !kind.equals(Kinds.POD)
        && !LOOKED_UP.containsKey(kind)
        && registry
            .findDefinition(kind)
            .filter(definition -> definition.has(Trait.KUBERNETES_OWN))
            .isPresent();
  }

  /** Changes the object in place. */
  static Field forCache(Kind kind, Field object, Registry registry, Settings settings) {
    shapeOf(kind).prune(object.node());
    if (isFiltered(kind, registry) && !Concern.covers(object, registry, settings)) {
      boolean waits =
          Concern.isSizeable(object) && Waiting.isWaitingWorkload(registry, kind, object);
      if (!waits) {
        // Most of a cluster's Deployments and Jobs are none of Podmuster's business.
        UNRELATED.prune(object.node());
      } else if (!Concern.asksForDevices(object)) {
        pruneContainers(object.node().path("spec"), WITHOUT_PROGRAM);
      }
    } else if (registry.isJudged(kind)
        && registry.definitionOf(kind).lifecycle().isFinished(object)) {
      // It is not judged again, and the size of a group depends on no script or variable.
      pruneContainers(object.node().path("spec"), CONTAINER);
    }
    return object;
  }

  private static void pruneContainers(JsonNode node, Shape kept) {
    kept.prune(node.path("containers"));
    kept.prune(node.path("initContainers"));
    node.forEach(child -> pruneContainers(child, kept));
  }
}
