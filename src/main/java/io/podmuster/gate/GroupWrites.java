package io.podmuster.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.FailureLog;
import io.podmuster.cluster.PatchType;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.GroupKey;
import io.podmuster.gate.plan.Reason;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Writes PodGroups and native Workloads. A webhook can answer 404 or 409 as the API server does, so
 * after a failure the object is read: only a change in it shows that the decision was out of date.
 */
final class GroupWrites {
  private static final Logger LOG = Logger.getLogger(GroupWrites.class);

  private static final String UNDONE =
      "the write was accepted, but did not last; a mutating webhook or a controller undoes it, or"
          + " the installed CRD lacks a field";

  private final Cluster cluster;
  private final Events events;
  private final GateMetrics metrics;
  private final FailureLog log = new FailureLog(GroupWrites.class);

  GroupWrites(Cluster cluster, Events events, GateMetrics metrics) {
    this.cluster = cluster;
    this.events = events;
    this.metrics = metrics;
  }

  /**
   * Returns when to try again, if the write is refused or waits after a refusal.
   *
   * @param waiting the pods and owners that wait for the group, and are told of a refusal
   * @throws ApiException if the rest of the decision must not be carried out
   */
  Optional<Duration> perform(GroupState state, Action action, List<Field> waiting) {
    GroupKey key = state.roster().key();
    WriteHistory history = state.historyOf(describe(key, action));
    if (history.pause().isOn()) {
      return Optional.of(history.pause().left());
    }
    String refusal;
    Duration asked = Duration.ZERO;
    try {
      if (!history.wasUndone(contentHash(action)) && write(state, action)) {
        history.accepted(contentHash(action));
        metrics.wrote(key.provider(), verb(action), "ok");
        return Optional.empty();
      }
      refusal = UNDONE;
    } catch (ApiException e) {
      state.groupChanged();
      checkStillCalledFor(key, action, e, history);
      refusal = String.valueOf(e.getMessage());
      asked = e.retryAfter().orElse(Duration.ZERO);
    }
    metrics.wrote(key.provider(), verb(action), "failed");
    history.refused();
    history.pause().begin(asked);
    tell(key, action, waiting, refusal);
    log.refused(
        key.namespace(),
        "The attempt to %s in %s".formatted(describe(key, action), key.namespace()),
        history.pause().failures(),
        refusal);
    return Optional.of(history.pause().left());
  }

  /** Returns false if the API server accepted a patch and stored nothing of it. */
  private boolean write(GroupState state, Action action) {
    GroupKey key = state.roster().key();
    Kind kind = kindOf(key, action);
    String namespace = key.namespace();
    if (action instanceof Action.Create create) {
      if (kind.equals(key.kind())) {
        state.creating(state.now());
      }
      cluster.create(kind, namespace, create.object());
      return true;
    }
    Field read = objectOf(action);
    if (action instanceof Action.Delete) {
      cluster.delete(kind, namespace, key.name(), Meta.uid(read));
      state.deleted(read);
      return true;
    }
    Field stored = cluster.patch(kind, namespace, Meta.name(read), PatchType.MERGE, bodyOf(action));
    // An object that goes with its last finalizer is answered in its old version too.
    if (Meta.resourceVersion(stored).equals(Meta.resourceVersion(read))
        && (!Meta.isTerminating(read) || current(kind, read).isPresent())) {
      return false;
    }
    if (action instanceof Action.Unprotect) {
      LOG.infof("Removed the protection finalizer of %s, in which no pod runs", key);
    }
    return true;
  }

  /** Throws the failure unless it is a refusal of a write that still makes sense. */
  private void checkStillCalledFor(
      GroupKey key, Action action, ApiException failure, WriteHistory history) {
    // One lost connection must not let pods go ahead of a change to their group.
    boolean lostOnce = failure.code() == 0 && !history.isRefused();
    String outcome = "failed";
    try {
      if (lostOnce) {
        history.refused();
      } else if (hasChanged(key, action, failure)) {
        outcome = "conflict";
      } else {
        return;
      }
    } catch (ApiException unknown) {
      LOG.debugf("Cannot read %s: %s", key, unknown.getMessage());
    }
    metrics.wrote(key.provider(), verb(action), outcome);
    throw failure;
  }

  private boolean hasChanged(GroupKey key, Action action, ApiException failure) {
    Field read = objectOf(action);
    Field now = current(kindOf(key, action), read);
    if (action instanceof Action.Create) {
      return now.isPresent();
    }
    return !Meta.uid(now).equals(Meta.uid(read))
        || Meta.isTerminating(now) != Meta.isTerminating(read)
        || (failure.isConflict() && !Meta.resourceVersion(now).equals(Meta.resourceVersion(read)));
  }

  private Field current(Kind kind, Field object) {
    return cluster.get(kind, Meta.namespace(object), Meta.name(object)).orElse(Field.ABSENT);
  }

  private void tell(GroupKey key, Action action, List<Field> waiting, String refusal) {
    String message =
        "Could not %s, and will try again: %s".formatted(describe(key, action), refusal);
    List<Field> told =
        action instanceof Action.Create
            ? waiting
            : Lists.concat(List.of(objectOf(action)), waiting);
    told.forEach(object -> events.recordRefusal(object, Reason.WRITE_REFUSED.toString(), message));
  }

  /** The same for a write that is decided again from a later version of the object. */
  private static int contentHash(Action action) {
    if (action instanceof Action.Delete delete) {
      return Meta.uid(delete.group()).hashCode();
    }
    ObjectNode body = bodyOf(action).deepCopy();
    body.withObjectProperty("metadata").remove("resourceVersion");
    return body.toString().hashCode();
  }

  private static Kind kindOf(GroupKey key, Action action) {
    if (action instanceof Action.Create create) {
      return create.kind();
    }
    return action instanceof Action.Patch patch ? patch.kind() : key.kind();
  }

  /** As it was read, or is to be made. */
  private static Field objectOf(Action action) {
    if (action instanceof Action.Create create) {
      return Field.of(create.object());
    }
    if (action instanceof Action.Patch patch) {
      return patch.object();
    }
    return action instanceof Action.Unprotect unprotect
        ? unprotect.group()
        : ((Action.Delete) action).group();
  }

  private static ObjectNode bodyOf(Action action) {
    if (action instanceof Action.Create create) {
      return create.object();
    }
    return action instanceof Action.Patch patch
        ? patch.patch()
        : ((Action.Unprotect) action).patch();
  }

  /** Such as "create podgroups.scheduling.volcano.sh/llm-0". */
  static String describe(GroupKey key, Action action) {
    if (action instanceof Action.Create create) {
      return "create " + create.kind().resource() + "/" + Meta.name(Field.of(create.object()));
    }
    return action instanceof Action.Patch patch
        ? "update " + patch.kind().resource() + "/" + Meta.name(patch.object())
        : "remove " + key.describe();
  }

  private static String verb(Action action) {
    if (action instanceof Action.Create) {
      return "create";
    }
    return action instanceof Action.Delete ? "delete" : "update";
  }
}
