package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.List;

final class MissingStorageClass extends NamespaceRule {
  MissingStorageClass() {
    super(
        "namespace.missing-storage-class",
        Kinds.STORAGE_CLASS,
        "A claim or claim template names a StorageClass that does not exist, and no PersistentVolume has that class. The claim never gets a volume, so the pods stay Pending.");
  }

  @Override
  public void check(Subject subject, Report report) {
    List<FuturePod> pods = FuturePod.of(subject);
    for (FuturePod pod : pods) {
      for (Field name : MissingVolumeClaim.claimNames(pod)) {
        subject
            .lookup(Kinds.PERSISTENT_VOLUME_CLAIM, name.text())
            .found()
            .ifPresent(
                claim -> check(claim, name, "Claim \"" + name.text() + "\"", pod, subject, report));
      }
      for (Field template : pod.ephemeralClaims()) {
        check(template, classOf(template), "The ephemeral volume", pod, subject, report);
      }
    }
    if (pods.isEmpty()) {
      return;
    }
    for (OperatorObjects.ClaimTemplate each : Companions.of(subject).claimTemplates()) {
      // The operator takes a claim that exists as it is.
      Field claim =
          subject
              .lookup(Kinds.PERSISTENT_VOLUME_CLAIM, each.firstClaim())
              .found()
              .orElse(each.template());
      String who = "Claim template \"" + Meta.name(each.template()) + "\"";
      check(claim, classOf(each.template()), who, pods.get(0), subject, report);
    }
  }

  /** The older annotation wins over the field. */
  static Field classOf(Field claim) {
    return claim
        .annotation("volume.beta.kubernetes.io/storage-class")
        .or(claim.get("spec", "storageClassName"));
  }

  private static void check(
      Field claim, Field at, String who, FuturePod pod, Subject subject, Report report) {
    String type = classOf(claim).text();
    if (claim.get("spec", "volumeName").text().isEmpty()
        && !claim.get("status", "phase").is("Bound")
        && Companions.isMissing(Kinds.STORAGE_CLASS, classOf(claim), subject)
        && !mayHaveVolume(type, subject)
        && pod.staysHere()) {
      pod.qualify(report)
          .add(
              at,
              "%s asks for StorageClass \"%s\", which does not exist, and no PersistentVolume has that class, so the pod cannot start."
                  .formatted(who, type),
              NearNames.didYouMean(type, Kinds.STORAGE_CLASS, subject)
                  + "Use a StorageClass that exists, or ask an administrator to create this one.");
    }
  }

  /** A claim binds to a volume that was made by hand by the name of the class alone. */
  private static boolean mayHaveVolume(String type, Subject subject) {
    return FuturePod.isHidden(Kinds.PERSISTENT_VOLUME, subject)
        || Lists.any(
            subject.cluster().list(Kinds.PERSISTENT_VOLUME, "").orElse(List.of()),
            volume -> classOf(volume).is(type));
  }

  /** The pods are created, so a refusal has another cause. */
  @Override
  public boolean isConfirmedBy(String eventReason) {
    return false;
  }
}
