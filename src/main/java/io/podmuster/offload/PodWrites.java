package io.podmuster.offload;

import io.podmuster.cluster.ApiException;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.offload.plan.JobCause;
import io.podmuster.offload.plan.PodPatch;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/**
 * Patches offloaded pods. A webhook can answer 404 or 409 as the API server does, so only a read of
 * the pod shows that a patch was merely out of date.
 */
@NullMarked
final class PodWrites {
  private final OffloadStore store;

  PodWrites(OffloadStore store) {
    this.store = store;
  }

  /**
   * @throws ApiException at the first patch that fails though its pod is as it was read
   */
  void apply(List<PodPatch> patches) {
    for (PodPatch patch : patches) {
      try {
        store.apply(patch);
      } catch (ApiException e) {
        if (!((e.isConflict() || e.isNotFound()) && hasChanged(patch.pod()))) {
          tell(patch.pod(), e);
          throw e;
        }
      }
    }
  }

  private boolean hasChanged(Field pod) {
    return store
        .whole(pod)
        .filter(now -> Meta.resourceVersion(now).equals(Meta.resourceVersion(pod)))
        .isEmpty();
  }

  private void tell(Field pod, ApiException refusal) {
    boolean oftenPasses = refusal.code() == 0 || refusal.code() == 429;
    if (!oftenPasses) {
      store.tellRefusal(
          pod,
          new JobCause(
              "PodUpdateRefused",
              "Could not update the pod, and will try again: " + refusal.getMessage()));
    }
  }
}
