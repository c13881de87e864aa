package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a pod's PersistentVolumeClaims ask of its node. */
public final class Volumes {
  /**
   * The kinds of volume that are attached to no node, so that nothing enforces their access mode.
   */
  private static final List<String> NOT_ATTACHED =
      List.of("nfs", "hostPath", "cephfs", "glusterfs", "azureFile");

  /**
   * @param at the field that names the claim
   */
  public record Use(Field at, Field claim) {
    public boolean hasOnlyMode(String mode) {
      List<Field> modes = claim.get("spec", "accessModes").items();
      return !modes.isEmpty() && Lists.all(modes, each -> each.is(mode));
    }
  }

  private Volumes() {}

  /** The known claims that all pods of a set share. */
  public static List<Use> of(PodSet set, String namespace, ClusterView cluster) {
    List<Use> uses = new ArrayList<>();
    for (Field volume : set.spec().get("volumes").items()) {
      Field name = volume.get("persistentVolumeClaim", "claimName");
      boolean replaced =
          set.supplies().replacesVolumes()
              && set.supplies().volumes().contains(volume.get("name").text());
      if (!name.text().isEmpty() && !replaced) {
        cluster
            .get(Kinds.PERSISTENT_VOLUME_CLAIM, namespace, name.text())
            .found()
            .ifPresent(claim -> uses.add(new Use(name, claim)));
      }
    }
    return uses;
  }

  static Field volumeOf(Use use, ClusterView cluster) {
    String name = use.claim().get("spec", "volumeName").text();
    return name.isEmpty()
        ? Field.ABSENT
        : cluster.get(Kinds.PERSISTENT_VOLUME, "", name).found().orElse(Field.ABSENT);
  }

  /**
   * The scheduler does not check ReadWriteOnce. The pods on other nodes are bound, and then wait
   * for the volume.
   */
  static Optional<SingleNodeUse> anchorOf(Use use, ClusterView cluster) {
    if (!use.hasOnlyMode("ReadWriteOnce")) {
      return Optional.empty();
    }
    Field volume = volumeOf(use, cluster).get("spec");
    String driver =
        volume.isPresent() ? volume.get("csi", "driver").text() : provisionerOf(use, cluster);
    Field attaches =
        driver.isEmpty()
            ? Field.ABSENT
            : cluster
                .get(Kinds.CSI_DRIVER, "", driver)
                .found()
                .orElse(Field.ABSENT)
                .get("spec", "attachRequired");
    if (Lists.any(volume.get("accessModes").items(), mode -> mode.text().endsWith("Many"))
        || Lists.any(NOT_ATTACHED, source -> volume.get(source).isPresent())
        || (volume.isAbsent() && driver.contains("nfs"))
        || (attaches.isPresent() && !attaches.isTrue())) {
      return Optional.empty();
    }
    return Optional.of(
        new SingleNodeUse(
            "the ReadWriteOnce claim \"" + use.at().text() + "\"",
            use.at(),
            Misfit.Reason.ONE_NODE_VOLUME,
            "Use a ReadWriteMany claim, or give each pod a volume of its own.",
            volume.isPresent() && attaches.isTrue()));
  }

  private static String provisionerOf(Use use, ClusterView cluster) {
    String name = use.claim().get("spec", "storageClassName").text();
    return name.isEmpty()
        ? ""
        : cluster
            .get(Kinds.STORAGE_CLASS, "", name)
            .found()
            .orElse(Field.ABSENT)
            .get("provisioner")
            .text();
  }
}
