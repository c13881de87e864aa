package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Kind;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import java.util.List;
import java.util.Set;

/**
 * Gives a new Ensemble what its operator and runner need but do not default: sidecar, bounds and
 * heartbeat.
 */
public final class EnsembleDefaults implements Mutator {
  /** The operator's own fallback. The CRD's default names an older image. */
  private static final String SIDECAR_IMAGE = "ghcr.io/converged-computing/ensemble-python:latest";

  @Override
  public Kind kind() {
    return Flux.ENSEMBLE;
  }

  @Override
  public void mutate(Mutation mutation) {
    List<EnsembleMember> members =
        mutation.isCreate() ? EnsembleMember.allOf(mutation.object()) : List.of();
    if (members.isEmpty()) {
      return;
    }
    JsonPatch patch = mutation.patch();
    Field sidecar = mutation.object().get("spec", "sidecar");
    if (sidecar.isAbsent()) {
      patch.set(
          sidecar.path(),
          Json.object().put("image", SIDECAR_IMAGE).put("port", "50051").put("workers", 10));
    }
    for (EnsembleMember member : members) {
      Heartbeat.spellOut(member)
          .ifPresent(text -> patch.set(member.source().get("ensemble").path(), text));
      // The resize server reads both bounds from the MiniCluster, and fails if one is missing.
      if (member.resizes() && member.cluster().isPresent()) {
        MiniClusterDefaults.fillBound(patch, member.cluster().get("minSize"), member.minSize());
        if (!member.has("grow")) {
          MiniClusterDefaults.fillBound(patch, member.cluster().get("maxSize"), member.size());
        }
      }
    }
  }

  @Override
  public Set<String> hides() {
    return Set.of("flux.quorum-lowered");
  }
}
