package io.podmuster.workload;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import java.util.Set;

/** Which volumes KubeRay adds to a pod. It follows KubeRay 1.7, common/pod.go. */
public final class RayVolumes {
  public static final String SHARED_MEMORY = "shared-mem";
  public static final String TLS = "ray-tls";
  public static final String GCS_STORAGE = "gcs-storage";
  public static final String COLLECTOR = "ray-history-collector";

  private static final String LOGS = "ray-logs";
  private static final String TOKEN = "ray-token";

  static final Set<String> ALL = Set.of(SHARED_MEMORY, LOGS, TLS, TOKEN, GCS_STORAGE);

  private RayVolumes() {}

  /** Whether some release of KubeRay gives the pods of a set this volume. */
  public static boolean isAdded(String name, Workload workload, PodSet set) {
    Field spec = workload.spec();
    if (!set.member()) {
      // A RayJob's submitter gets the token of a cluster that may be another object.
      return name.equals(TOKEN);
    }
    boolean head = set.source().path().equals(spec.get("headGroupSpec").path());
    Field containers = set.spec().get("containers");
    return switch (name) {
      case SHARED_MEMORY -> !mounts(containers.item(0), "/dev/shm");
      case LOGS ->
          (head
                  && spec.get("enableInTreeAutoscaling").isTrue()
                  && !(mounts(containers.item(0), "/tmp/ray")
                      && mounts(spec.get("autoscalerOptions"), "/tmp/ray")))
              || spec.get("historyServerOptions").isPresent()
              || containers.named(COLLECTOR).isPresent();
      case TLS -> spec.get("tlsOptions", "enabled").isTrue();
      case TOKEN -> spec.get("authOptions", "enableK8sTokenAuth").isTrue();
      case GCS_STORAGE -> head && spec.get("gcsFaultToleranceOptions", "backend").is("rocksdb");
      default -> false;
    };
  }

  /** KubeRay adds neither mount nor volume where something is mounted at its path already. */
  private static boolean mounts(Field container, String path) {
    return Lists.any(
        container.get("volumeMounts").items(), mount -> mount.get("mountPath").is(path));
  }
}
