package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import java.util.List;
import java.util.Optional;

/**
 * The annotation in which admission records the membership of a pod of a declared kind. Once the
 * declaration has changed or gone, the record still gives the pod's group.
 *
 * <p>Clusters store it. It is a list with commas: the format's version, the kind's fingerprint,
 * group, name and {@link WorkloadKind.Replicas}, the UID of the pod's first owner, and the
 * workload, incarnation, role and replica.
 */
public final class RecordedMembership {
  private static final String VERSION = "1";
  private static final int PARTS = 10;

  private RecordedMembership() {}

  /** Empty for a pod of a built-in kind. */
  public static Optional<String> of(Field pod, Membership member) {
    WorkloadKind kind = member.kind();
    return kind.fingerprint().isEmpty()
        ? Optional.empty()
        : Optional.of(
            String.join(
                ",",
                VERSION,
                kind.fingerprint(),
                kind.api().group(),
                kind.api().name(),
                kind.replicas().name(),
                firstOwner(pod),
                member.workload(),
                member.incarnation(),
                member.role(),
                member.replica()));
  }

  /**
   * Empty while the pod's kind is declared as it was, and for a record that was copied from another
   * owner's pod.
   */
  static Optional<Membership> ifOutdated(Field pod, Registry registry) {
    String recorded = pod.annotation(Keys.MEMBERSHIP).text();
    if (recorded.isEmpty()) {
      return Optional.empty();
    }
    String[] parts = recorded.split(",", PARTS + 1);
    if (parts.length != PARTS
        || !parts[0].equals(VERSION)
        || parts[1].isEmpty()
        || !parts[5].equals(firstOwner(pod))
        || Lists.any(
            registry.all(WorkloadKind.class),
            kind ->
                kind.fingerprint().equals(parts[1])
                    && kind.api().group().equals(parts[2])
                    && kind.api().name().equals(parts[3]))) {
      return Optional.empty();
    }
    return Lists.first(
            List.of(WorkloadKind.Replicas.values()), replicas -> replicas.name().equals(parts[4]))
        .map(
            replicas ->
                new WorkloadKind(Kind.namespaced(parts[2], parts[3], ""), submission -> List.of())
                    .with(Trait.NO_LONGER_DECLARED)
                    .withFingerprint(parts[1])
                    .withReplicas(replicas))
        .map(
            kind ->
                Membership.of(kind, parts[6], parts[8], Position.NONE)
                    .withIncarnation(parts[7])
                    .withReplica(parts[9]));
  }

  private static String firstOwner(Field pod) {
    return pod.get("metadata", "ownerReferences").item(0).get("uid").text();
  }
}
