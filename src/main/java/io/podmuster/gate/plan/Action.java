package io.podmuster.gate.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** One step of a decision. The steps are to be taken in their order. */
public sealed interface Action {
  /** Whether the step cannot be taken back, and so must not rest on a cache. */
  default boolean isDestructive() {
    return false;
  }

  /** For how long decisions must have called for the step before it is taken. */
  default Duration patience() {
    return Duration.ZERO;
  }

  record Create(Kind kind, ObjectNode object) implements Action {}

  /** A merge patch, conditional on the version or the UID of the object that was read. */
  record Patch(Kind kind, Field object, ObjectNode patch) implements Action {}

  /** Takes the protection finalizer off a terminating group in which no pod runs. */
  record Unprotect(Field group, ObjectNode patch, Duration patience) implements Action {
    @Override
    public boolean isDestructive() {
      return true;
    }
  }

  /** Removes a group that no pod needs, or that stands in the way of its successor. */
  record Delete(Field group, Duration patience) implements Action {
    @Override
    public boolean isDestructive() {
      return true;
    }
  }

  /**
   * @param rank to be written with the same patch; empty if the pod has its rank or gets none
   */
  record Release(Field pod, OptionalLong rank) implements Action {
    public static final String PUT_BACK =
        "the patch was accepted, but a mutating webhook or policy put the gate back";

    /** Whether that pod, and no namesake, has the gate in what the API server shows now. */
    public static boolean isStillHeld(Field pod, Field now) {
      return Meta.uid(now).equals(Meta.uid(pod)) && Pods.hasGate(now, Keys.POD_GROUP_GATE);
    }

    /** A strategic merge patch that lifts this one gate, from this pod and no namesake. */
    public ObjectNode patch() {
      ObjectNode patch = Json.object();
      ObjectNode metadata = patch.putObject("metadata").put("uid", Meta.uid(pod));
      rank.ifPresent(number -> metadata.putObject("labels").put(Keys.RANK, Long.toString(number)));
      patch
          .putObject("spec")
          .putArray("schedulingGates")
          .addObject()
          .put("name", Keys.POD_GROUP_GATE)
          .put("$patch", "delete");
      return patch;
    }
  }

  /** Something that the users of these objects should be told, if it lasts. */
  record Notice(List<Field> about, Reason reason, String message) implements Action {
    public Notice {
      about = List.copyOf(about);
    }
  }
}
