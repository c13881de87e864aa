package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.Supplies;
import java.util.List;

/** Which volumes KubeRay adds to a pod. It follows KubeRay 1.7, common/pod.go. */
final class RayVolumes {
  static final String SHARED_MEMORY = "shared-mem";
  static final String TLS = "ray-tls";
  static final String GCS_STORAGE = "gcs-storage";
  static final String COLLECTOR = "ray-history-collector";

  private static final String LOGS = "ray-logs";
  private static final String TOKEN = "ray-token";

  private static final Supplies ALL =
      Supplies.NOTHING.withVolumes(List.of(SHARED_MEMORY, LOGS, TLS, TOKEN, GCS_STORAGE));

  /** A RayJob's submitter gets the token of a cluster that may be another object. */
  static final Supplies OF_SUBMITTER =
      Supplies.restart(Supplies.Restart.ENDING_PERHAPS_BY_DEFAULT).withVolumes(List.of(TOKEN));

  private RayVolumes() {}

  static Supplies of(Field cluster, boolean head, Field template) {
    return ALL.withholding(name -> !isAdded(name, cluster, head, template));
  }

  /** Whether some release of KubeRay gives the template's pods this volume. */
  private static boolean isAdded(String name, Field spec, boolean head, Field template) {
    Field containers = template.get("spec", "containers");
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
