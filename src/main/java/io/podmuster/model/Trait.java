package io.podmuster.model;

/**
 * What holds for some kinds and not for others. A kind without a trait gets the careful treatment.
 */
public enum Trait {
  /**
   * One of Kubernetes' own. Only its objects that {@link Concern} Podmuster are sent and cached.
   */
  KUBERNETES_OWN,

  /**
   * Its pods had groups in the first release, so the names of those groups hash the kind without
   * its API group. No new kind gets this trait: its pods must keep a group that they name with
   * {@code podmuster.io/gang-name}.
   */
  ORIGINAL_GROUP_NAMES,

  /**
   * {@link Supplies} lists all that the operator adds to a template. Else findings on templates
   * only warn.
   */
  KNOWN_TEMPLATES,

  /**
   * Its templates are validated before any pod is made, and so before a LimitRange fills them in.
   */
  VALIDATES_TEMPLATES,

  /** Its schema takes each claim only once in a container's {@code resources.claims}. */
  KEYS_CLAIMS_BY_NAME,

  /** All its pods have the same role. */
  ONE_ROLE,

  /** A pod that has finished is not replaced. */
  RUNS_TO_COMPLETION,

  /** A rollout makes new groups for the new revision. */
  GROUP_PER_REVISION,

  /** One pod of a role is as good as another, so it does not matter which gets a free node. */
  INTERCHANGEABLE_PODS,

  /** Its pods show only their ReplicaSet, which runs them alone once it is orphaned or copied. */
  NAMED_THROUGH_REPLICA_SET,

  /**
   * Its spec may be stalled or about to be clamped, so the pods' own controller sizes the group.
   */
  SIZED_BY_CHILD,

  /** The workloads that it makes own their groups, which must go when they go. */
  CHILDREN_OWN_GROUPS,

  /**
   * Its operator may name a group of a kube-scheduler plugin after the workload, under any
   * scheduler name.
   */
  NAMES_PLUGIN_GROUP,

  /** It makes a new run on a schedule. The runs are queued and suspended, each by itself. */
  RECURRING,

  /** Some of its pods refer to it as an owner that is not their controller. */
  OWNS_WITHOUT_CONTROLLING,

  /**
   * Earlier releases did not know it, and clusters may run it as they arranged then. So its pods
   * keep any group that they name, are offloaded as plain pods, and a declaration replaces it.
   */
  ONCE_UNKNOWN,

  /** It is known only from a {@link RecordedMembership}, so its objects cannot be read. */
  NO_LONGER_DECLARED
}
