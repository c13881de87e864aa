package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.offload.pack.Sources;
import io.podmuster.offload.plan.Cause;
import io.podmuster.offload.plan.Drain;
import io.podmuster.offload.plan.GroupKey;
import io.podmuster.offload.plan.PodPatch;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The cluster, as the controller uses it. Reads are never from a cache. */
interface Store {
  List<RemoteJob> jobs(GroupKey group);

  Optional<RemoteJob> job(String uid);

  /** The record as it was stored; empty if someone else wrote first. */
  Optional<RemoteJob> save(RemoteJob job);

  /** Removes the record, unless it has changed since it was read. */
  void drop(RemoteJob job);

  Optional<Drain> drain();

  /** The pods of a group and the members of its jobs, by UID. */
  Map<String, Field> pods(GroupKey group, List<RemoteJob> jobs);

  /** The workload that runs a pod, if the pod's owner references lead to it. */
  Optional<Workload> owner(Field pod);

  /** False if the pod has changed or gone since it was read. */
  boolean apply(PodPatch patch);

  Sources sources(String namespace);

  /** Records an Event. */
  void tell(Field pod, Cause cause, boolean isWarning);
}
