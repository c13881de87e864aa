package io.podmuster.gate.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;

/** The marks on the PodGroups and Workloads that Podmuster makes. Clusters store them. */
public final class StoredFormat {
  public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  public static final String PODMUSTER = "podmuster";

  /** A release changes and removes only objects in a format that it knows. */
  static final String FORMAT = Keys.PREFIX + "format";

  private static final String VERSION = "1";

  static final String QUORUM = Keys.PREFIX + "quorum";

  /**
   * The priority class and queue that were asked for. The spec cannot tell: the API server may drop
   * or default them.
   */
  public static final String MADE_WITH = Keys.PREFIX + "made-with";

  /** The UID of the pod whose release last called for the scheduler to be woken. */
  public static final String WOKEN_FOR = Keys.PREFIX + "woken-for";

  /** The two halves of a {@link StartRecord}. */
  static final String SIZES = Keys.PREFIX + "role-sizes";

  static final String STARTED = Keys.PREFIX + "started";

  private StoredFormat() {}

  public static boolean isPodmusters(Field object) {
    return object.label(MANAGED_BY).is(PODMUSTER) && object.annotation(FORMAT).is(VERSION);
  }

  /** A marked object without a spec. The owner may be absent. */
  public static ObjectNode blank(
      Kind kind, String version, String namespace, String name, Field owner) {
    ObjectNode object =
        Json.object().put("apiVersion", kind.apiVersion(version)).put("kind", kind.name());
    ObjectNode metadata =
        object.putObject("metadata").put("name", name).put("namespace", namespace);
    metadata.putObject("labels").put(MANAGED_BY, PODMUSTER);
    metadata.putObject("annotations").put(FORMAT, VERSION);
    if (owner.isPresent()) {
      metadata.putArray("ownerReferences").add(reference(owner));
    }
    return object;
  }

  /**
   * Without {@code blockOwnerDeletion}, which would take the right to write every kind of owner.
   */
  static ObjectNode reference(Field owner) {
    return Json.object()
        .put("apiVersion", owner.get("apiVersion").text())
        .put("kind", owner.get("kind").text())
        .put("name", Meta.name(owner))
        .put("uid", Meta.uid(owner))
        .put("controller", true);
  }

  /** A merge patch that applies only to the object as it was read. */
  public static ObjectNode patchOf(Field object) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", Meta.resourceVersion(object));
    return patch;
  }
}
