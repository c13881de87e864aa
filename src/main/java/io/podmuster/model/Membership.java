package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import java.util.List;
import java.util.OptionalLong;

/**
 * Where a pod stands in its workload, read from the pod alone. Admission and the controller both
 * derive a group's name from this, so it must give the same answer in every release.
 *
 * @param kind the kind that runs the pod, as in {@link Workload#runner}; Pod for a bare pod
 * @param workload the name of the object of that kind; for bare pods, the gang's name
 * @param incarnation tells this object from a predecessor of its name, where every member shows
 *     that
 * @param revision the template's hash, where a rollout makes new groups
 * @param role the value of the label {@code podmuster.io/role}
 * @param podSet the {@link PodSet#role} of the pod's set: its role, unless two sets share that
 * @param replica which of the {@link WorkloadKind#replicas}, as an index or a key; else empty
 * @param scope the namespace, where group names must differ across the cluster; else empty
 */
public record Membership(
    WorkloadKind kind,
    String workload,
    String incarnation,
    String revision,
    String role,
    String podSet,
    String replica,
    Position position,
    String scope) {
  /** A pod that shows only its workload's name. */
  public static Membership of(WorkloadKind kind, String workload, String role, Position position) {
    return new Membership(kind, workload, "", "", role, role, "", position, "");
  }

  /** A pod whose workload is its owner, as is every other member's. */
  public static Membership ownedBy(WorkloadKind kind, Field owner, String role, Position position) {
    return of(kind, owner.get("name").text(), role, position)
        .withIncarnation(owner.get("uid").text());
  }

  public Membership withIncarnation(String value) {
    return new Membership(kind, workload, value, revision, role, podSet, replica, position, scope);
  }

  public Membership withRevision(String value) {
    return new Membership(
        kind, workload, incarnation, value, role, podSet, replica, position, scope);
  }

  public Membership withPodSet(String value) {
    return new Membership(
        kind, workload, incarnation, revision, role, value, replica, position, scope);
  }

  public Membership withReplica(String value) {
    return new Membership(
        kind, workload, incarnation, revision, role, podSet, value, position, scope);
  }

  public Membership withScope(String value) {
    return new Membership(
        kind, workload, incarnation, revision, role, podSet, replica, position, value);
  }

  /** The same place, in a group of this provider. */
  public Membership under(GangScheduler provider, String namespace) {
    return withScope(provider.has(GangScheduler.Feature.CLUSTER_WIDE_GROUP_NAMES) ? namespace : "");
  }

  public Kind shape() {
    return kind.api();
  }

  /**
   * Whether the pod has no workload that can be read, so that only the pods themselves size their
   * gang.
   */
  public boolean isBare() {
    return shape().equals(Kinds.POD) || isOfFormerKind();
  }

  public boolean isOfFormerKind() {
    return kind.has(Trait.NO_LONGER_DECLARED);
  }

  public OptionalLong index() {
    return position.index();
  }

  /**
   * The name of the pod's leaf group: readable, a DNS label, and unique within the namespace and
   * the scope.
   */
  public String groupName(Level level) {
    String kindName =
        kind.has(Trait.ORIGINAL_GROUP_NAMES)
            ? shape().name()
            : shape().name() + "." + shape().group();
    String groupRevision = kind.isPerRevision(level) ? revision : "";
    String groupRole = kind.isPerRole(level) ? role : "";
    String groupReplica = kind.isPerReplica(level) ? replica : "";
    return GroupNames.derive(
        List.of(workload, groupRole, groupReplica.substring(0, Math.min(groupReplica.length(), 8))),
        List.of(
            scope.isEmpty() ? kindName : scope + "/" + kindName,
            workload,
            incarnation,
            groupRevision,
            groupRole,
            groupReplica));
  }
}
