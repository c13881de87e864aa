package io.podmuster.gate;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.settings.Provider;

/**
 * A pod that admission put into a native PodGroup, and that was stored without {@code
 * spec.schedulingGroup}. The API server drops that field unless the feature gate GenericWorkload is
 * on, and it cannot be set later (k8s.io/api v0.37.2, core/v1/types.go). The scheduler would start
 * such a pod alone, whatever PodGroups exist.
 */
public final class DroppedLink {
  public static final String FIX =
      "Recreate the pods once the API server runs with the feature gate GenericWorkload (Kubernetes"
          + " 1.36 or later), or name another gang scheduler in spec.schedulerName.";

  private DroppedLink() {}

  public static boolean afflicts(Field pod) {
    return pod.annotation(Keys.PROVIDER).is(Provider.KUBERNETES.toString())
        && GroupLink.field(Provider.KUBERNETES, pod).text().isEmpty();
  }
}
