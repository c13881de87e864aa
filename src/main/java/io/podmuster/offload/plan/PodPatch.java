package io.podmuster.offload.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.OffloadKeys;

/**
 * A merge patch that applies only to the pod as it was read.
 *
 * @param isStatus whether it goes to the status subresource
 */
public record PodPatch(Field pod, boolean isStatus, ObjectNode body) {
  static PodPatch claim(Field pod, RemoteJob job, int rank) {
    PodPatch patch = withFinalizer(pod, true);
    patch.metadata().putObject("annotations").put(OffloadKeys.JOB_UID, job.uid());
    patch.metadata().putObject("labels").put(Keys.RANK, Integer.toString(rank));
    return patch;
  }

  static PodPatch unclaim(Field pod) {
    PodPatch patch = release(pod);
    patch.metadata().putObject("annotations").putNull(OffloadKeys.JOB_UID);
    return patch;
  }

  static PodPatch release(Field pod) {
    return withFinalizer(pod, false);
  }

  static PodPatch jobId(Field pod, String id) {
    PodPatch patch = empty(pod, false);
    patch.metadata().putObject("annotations").put(OffloadKeys.JOB_ID, id);
    return patch;
  }

  static PodPatch status(Field pod, ObjectNode status) {
    PodPatch patch = empty(pod, true);
    patch.body.set("status", status);
    return patch;
  }

  /** The same patch for any version of this pod, though not for a successor of its name. */
  PodPatch evenIfChanged() {
    PodPatch patch = new PodPatch(pod, isStatus, body.deepCopy());
    patch.metadata().put("uid", Meta.uid(pod)).remove("resourceVersion");
    return patch;
  }

  static boolean isHeld(Field pod) {
    return pod.get("metadata", "finalizers").items().stream()
        .anyMatch(name -> name.is(OffloadKeys.FINALIZER));
  }

  private static PodPatch withFinalizer(Field pod, boolean held) {
    PodPatch patch = empty(pod, false);
    ArrayNode finalizers = patch.metadata().putArray("finalizers");
    pod.get("metadata", "finalizers").items().stream()
        .filter(name -> !name.is(OffloadKeys.FINALIZER))
        .forEach(name -> finalizers.add(name.text()));
    if (held) {
      finalizers.add(OffloadKeys.FINALIZER);
    }
    return patch;
  }

  private static PodPatch empty(Field pod, boolean isStatus) {
    ObjectNode body = Json.object();
    body.putObject("metadata").put("resourceVersion", Meta.resourceVersion(pod));
    return new PodPatch(pod, isStatus, body);
  }

  private ObjectNode metadata() {
    return body.withObjectProperty("metadata");
  }
}
