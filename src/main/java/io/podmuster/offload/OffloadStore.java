package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.model.Registry;
import io.podmuster.offload.pack.PodSources;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.offload.plan.JobCause;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.PodPatch;
import io.podmuster.offload.plan.RemoteJob;
import java.util.List;
import java.util.Optional;

/** The cluster, as the controller uses it. Only owners are read from a cache. */
interface OffloadStore {
  Registry registry();

  List<RemoteJob> jobs(OffloadGroupKey group);

  Optional<RemoteJob> job(String uid);

  /** The record as it was stored; empty if someone else wrote first. */
  Optional<RemoteJob> save(RemoteJob job);

  /** Removes the record, unless it has changed since it was read. */
  void drop(RemoteJob job);

  Optional<DrainRequest> drain();

  /** Adds the pods of a group and the members of its jobs to the roll. */
  void readPods(OffloadGroupKey group, List<RemoteJob> jobs, PodCollector collector);

  /** All of a pod that the roll has trimmed; empty if it is gone. */
  Optional<Field> whole(Field pod);

  GroupOwners owners(List<Field> pods);

  /** Throws the API server's refusal, also for a pod that has changed or gone since it was read. */
  void apply(PodPatch patch);

  PodSources sources(String namespace);

  /** Records an Event. */
  void tell(Field pod, JobCause cause, boolean isWarning);

  /** Records a warning that quotes a refusal, whose text may differ with each attempt. */
  void tellRefusal(Field pod, JobCause cause);
}
