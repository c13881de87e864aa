package io.podmuster.rules;

/**
 * What a rule's finding means for a workload that is in the cluster already. {@code podmuster why}
 * goes by it.
 */
public enum Effect {
  /** A denial stops the workload for good, and a warning does not. */
  BY_SEVERITY,
  /** Even a warning is the reason, while no pod has a node. */
  STOPS_UNPLACED_PODS,
  /** The same, unless other workloads or settings make up for it. */
  MAY_STOP_UNPLACED_PODS,
  /** It is denied as ambiguous, yet the pods that exist get a group that can form. */
  SURVIVABLE,
  NEVER_ADMITTED,
  /** Nothing will resume the workload, if it is suspended. */
  NEVER_RESUMED,
  /** The queue admits nothing for now. */
  PAUSED,
  /** It holds nothing up. */
  NONE
}
