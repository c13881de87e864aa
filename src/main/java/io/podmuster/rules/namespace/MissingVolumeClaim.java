package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.List;

final class MissingVolumeClaim extends NamespaceRule {
  MissingVolumeClaim() {
    super(
        "namespace.missing-volume-claim",
        Kinds.PERSISTENT_VOLUME_CLAIM,
        "A volume names a PersistentVolumeClaim that the namespace lacks, so the pods stay Pending. The claim need not be bound.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (FuturePod pod : FuturePod.of(subject)) {
      for (Field name : claimNames(pod)) {
        if (Companions.isMissing(Kinds.PERSISTENT_VOLUME_CLAIM, name, subject) && pod.staysHere()) {
          pod.qualify(report)
              .add(
                  name,
                  "Namespace %s has no PersistentVolumeClaim \"%s\", so the pod cannot start."
                      .formatted(subject.workload().namespace(), name.text()),
                  NearNames.didYouMean(name.text(), Kinds.PERSISTENT_VOLUME_CLAIM, subject)
                      + "Name a claim that exists, or create this one.");
        }
      }
    }
  }

  /** None for an offloaded pod, whose volumes have a rule of their own. */
  static List<Field> claimNames(FuturePod pod) {
    return pod.template().label(Keys.OFFLOAD).isPresent()
        ? List.of()
        : Lists.filter(
            Lists.map(pod.volumes(), volume -> volume.get("persistentVolumeClaim", "claimName")),
            name -> !name.text().isEmpty());
  }

  /** The pods are created, so a refusal has another cause. */
  @Override
  public boolean isConfirmedBy(String eventReason) {
    return false;
  }
}
