package io.podmuster.kinds.lws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Kind;
import io.podmuster.settings.LwsSettings;
import io.podmuster.settings.LwsSettings.ReplacementGate;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;

/**
 * The defaults of LWS's own webhook, which its controller relies on, where Podmuster stands in for
 * it.
 */
public final class LwsDefaults implements Mutator {
  @Override
  public Kind kind() {
    return Lws.LEADER_WORKER_SET;
  }

  @Override
  public boolean changesUpdates() {
    return true;
  }

  @Override
  public void mutate(Mutation mutation) {
    LwsSettings settings = mutation.settings().lws();
    Field spec = mutation.object().get("spec");
    if (!settings.standIn() || spec.get("leaderWorkerTemplate").isAbsent()) {
      return;
    }
    JsonPatch patch = mutation.patch();
    Field group = spec.get("leaderWorkerTemplate");
    fill(patch, spec.get("replicas"), IntNode.valueOf(1));
    patch.fill(group.get("restartPolicy").path(), "RecreateGroupOnPodRestart");
    if (group.get("restartPolicy").is("Default")) {
      patch.set(group.get("restartPolicy").path(), "None");
    }
    patch.fill(spec.get("rolloutStrategy", "type").path(), "RollingUpdate");
    fill(
        patch,
        spec.get("rolloutStrategy", "rollingUpdateConfiguration"),
        Json.object().put("maxUnavailable", 1).put("maxSurge", 0).put("partition", 0));
    patch.fill(spec.get("networkConfig", "subdomainPolicy").path(), "Shared");
    if (group.get("restartBackoff").isPresent()) {
      fill(patch, group.get("restartBackoff", "baseSeconds"), IntNode.valueOf(10));
      fill(patch, group.get("restartBackoff", "capSeconds"), IntNode.valueOf(300));
    }
    // The gate setting is what tells the controller's release, and with it which fields exist.
    if (settings.replacementGate() != ReplacementGate.NONE) {
      patch.fill(spec.get("groupIdentity").path(), "Ordinal");
      patch.fill(spec.get("groupReplacementPolicy").path(), "PostTermination");
    }
    if (settings.replacementGate() == ReplacementGate.ALL) {
      patch.fill(spec.get("podTerminationPolicy").path(), "Sequential");
    }
  }

  private static void fill(JsonPatch patch, Field field, JsonNode value) {
    if (field.isAbsent()) {
      patch.set(field.path(), value);
    }
  }
}
