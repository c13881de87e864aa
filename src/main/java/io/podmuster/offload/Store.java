package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.offload.pack.Sources;
import io.podmuster.offload.plan.Cause;
import io.podmuster.offload.plan.Drain;
import io.podmuster.offload.plan.GroupKey;
import io.podmuster.offload.plan.PodPatch;
import io.podmuster.offload.plan.RemoteJob;
import java.util.List;
import java.util.Optional;

/** The cluster, as the controller uses it. Only owners are read from a cache. */
interface Store {
  List<RemoteJob> jobs(GroupKey group);

  Optional<RemoteJob> job(String uid);

  /** The record as it was stored; empty if someone else wrote first. */
  Optional<RemoteJob> save(RemoteJob job);

  /** Removes the record, unless it has changed since it was read. */
  void drop(RemoteJob job);

  Optional<Drain> drain();

  /** Adds the pods of a group and the members of its jobs to the roll. */
  void readPods(GroupKey group, List<RemoteJob> jobs, PodRoll roll);

  /** All of a pod that the roll has trimmed; empty if it is gone. */
  Optional<Field> whole(Field pod);

  Owners owners(List<Field> pods);

  /** Throws the API server's refusal, also for a pod that has changed or gone since it was read. */
  void apply(PodPatch patch);

  Sources sources(String namespace);

  /** Records an Event. */
  void tell(Field pod, Cause cause, boolean isWarning);

  /** Records a warning that quotes a refusal, whose text may differ with each attempt. */
  void tellRefusal(Field pod, Cause cause);
}
