package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Ordinals;
import io.podmuster.stamp.Refusal;

/** A new LeaderWorkerSet pod while it is being stamped. */
record LwsPod(JsonPatch patch, String namespace) {
  static final String UNUSABLE = "lws.unusable-pod";

  Field object() {
    return patch.document();
  }

  String set() {
    return label(LwsKeys.NAME);
  }

  String name() {
    return Meta.name(object());
  }

  String label(String key) {
    return patch.document().node().path("metadata").path("labels").path(key).asText("");
  }

  Field annotation(String key) {
    return object().annotation(key);
  }

  boolean isLeader() {
    return label(LwsKeys.WORKER_INDEX).equals("0");
  }

  boolean isHash() {
    return annotation(LwsKeys.GROUP_IDENTITY).is("Hash");
  }

  String hostname() {
    return object().get("spec").get("hostname").text();
  }

  String subdomain() {
    return object().get("spec").get("subdomain").text();
  }

  long size() {
    return positive(annotation(LwsKeys.SIZE));
  }

  /**
   * The number at the end of the pod's name: a leader's group, or a worker's place in its group.
   */
  long ordinal() {
    return Ordinals.of(name())
        .orElseThrow(
            () ->
                new Refusal(
                    UNUSABLE,
                    object().get("metadata", "name"),
                    "The name \"%s\" does not end in an ordinal, so the pod's place in its LeaderWorkerSet is unknown."
                        .formatted(name()),
                    "Let the LWS controller create the pod, or remove the label %s."
                        .formatted(LwsKeys.NAME)));
  }

  long positive(Field annotation) {
    long value = annotation.numberInText().orElse(0);
    if (value < 1 || value > Integer.MAX_VALUE) {
      throw new Refusal(
          UNUSABLE,
          annotation,
          "The value must be a string that holds a whole number from 1 to 2147483647, but is %s."
              .formatted(annotation.isPresent() ? annotation.node() : "missing"),
          "Let the LWS controller set it from the LeaderWorkerSet, or remove the label %s."
              .formatted(LwsKeys.NAME));
    }
    return value;
  }
}
