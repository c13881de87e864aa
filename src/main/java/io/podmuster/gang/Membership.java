package io.podmuster.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.RayAdapter;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Where a pod stands in its workload, read from the pod alone. Admission and the controller both
 * derive a group's name from this, so it must give the same answer in every release.
 *
 * @param shape the kind that runs the pod, as in {@code Workload.shape()}; Pod for a bare pod
 * @param workload the name of the object of that kind; for bare pods, the gang's name
 * @param incarnation tells this object from a predecessor of its name, where every member shows
 *     that
 * @param revision the template's hash, where a rollout makes new groups
 * @param role the value of the label {@code podmuster.io/role}
 * @param replica the LWS group index (a key under Hash) or the JobSet job index; else empty
 * @param index the pod's position within its role and replica, from 0, where the kind gives one
 */
public record Membership(
    Kind shape,
    String workload,
    String incarnation,
    String revision,
    String role,
    String replica,
    OptionalLong index) {

  /**
   * Empty for a pod whose workload Podmuster does not know, and for a bare pod that names no gang.
   */
  public static Optional<Membership> of(Field pod) {
    return MembershipReader.read(pod);
  }

  /** The {@code PodSet.role()} of the pod's set: its role, unless two sets share that. */
  public String podSet() {
    boolean worker = shape.equals(Kinds.RAY_CLUSTER) && index.isEmpty();
    return worker && role.equals(RayAdapter.HEAD) ? RayAdapter.WORKERS_NAMED_HEAD : role;
  }

  /** The role that the pods of a set bear. */
  public static String roleOf(PodSet set) {
    return set.role().equals(RayAdapter.WORKERS_NAMED_HEAD) ? RayAdapter.HEAD : set.role();
  }

  /** The name of the pod's leaf group: readable, a DNS label, and unique within the namespace. */
  public String groupName(Level level) {
    boolean perReplica = Gangs.isPerReplica(level, shape);
    // One group for all of an LWS must span revisions, which a rollout replaces one replica at a
    // time.
    String groupRevision = shape.equals(Kinds.LEADER_WORKER_SET) && !perReplica ? "" : revision;
    String groupRole = Gangs.isPerRole(level, shape) ? role : "";
    String groupReplica = perReplica ? replica : "";
    return GroupNames.derive(
        List.of(workload, groupRole, groupReplica.substring(0, Math.min(groupReplica.length(), 8))),
        List.of(shape.name(), workload, incarnation, groupRevision, groupRole, groupReplica));
  }
}
