package io.podmuster.stamp;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Names;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.kube.Pods;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.rules.offload.OffloadGuard;
import io.podmuster.rules.offload.OffloadRules;

/** Gates a pod that names an interLink endpoint, and gives it its group and role. */
public final class OffloadStamp implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    Field pod = mutation.object();
    if (!mutation.isCreate()
        || pod.label(Keys.OFFLOAD).isAbsent()
        || mutation.registry().isHelper(pod)) {
      return;
    }
    OffloadRules.obstacle(
            pod, mutation.namespace(), mutation.registry(), mutation.settings().offload())
        .ifPresent(
            finding -> {
              throw new Refusal(finding);
            });
    Field claim = pod.annotation(OffloadKeys.JOB_UID).or(pod.annotation(OffloadKeys.JOB_ID));
    if (claim.isPresent()) {
      throw new Refusal(
          OffloadGuard.ID,
          claim,
          "A new pod cannot belong to a remote job yet; the annotation was probably copied from another pod.",
          "Remove the annotation.");
    }
    Membership member = mutation.registry().membership(pod).orElseThrow();
    JsonPatch patch = mutation.patch();
    // A group label that came with the pod would put it into another workload's job.
    patch.set(pod.label(Keys.GROUP).path(), member.groupName(Level.WORKLOAD));
    if (!member.role().isEmpty() && Names.isLabelValue(member.role())) {
      patch.fill(pod.label(Keys.ROLE).path(), member.role());
    }
    if (!Pods.hasGate(pod, Keys.OFFLOAD_GATE)) {
      patch.append(
          FieldPath.of("spec", "schedulingGates"), Json.object().put("name", Keys.OFFLOAD_GATE));
    }
  }
}
