package io.podmuster.kinds.lws;

/** LeaderWorkerSet's labels, annotations and gate. */
public final class LwsKeys {
  public static final String PREFIX = "leaderworkerset.sigs.k8s.io/";

  public static final String NAME = PREFIX + "name";
  public static final String WORKER_INDEX = PREFIX + "worker-index";
  public static final String GROUP_INDEX = PREFIX + "group-index";
  public static final String GROUP_KEY = PREFIX + "group-key";
  public static final String REVISION = PREFIX + "template-revision-hash";
  public static final String SUBGROUP_INDEX = PREFIX + "subgroup-index";
  public static final String SUBGROUP_KEY = PREFIX + "subgroup-key";

  public static final String SIZE = PREFIX + "size";
  public static final String LEADER_NAME = PREFIX + "leader-name";
  public static final String LEADER_ADDRESS = PREFIX + "leader-address";
  public static final String GROUP_IDENTITY = PREFIX + "group-identity";
  public static final String SUBDOMAIN_POLICY = PREFIX + "subdomainPolicy";
  public static final String EXCLUSIVE_TOPOLOGY = PREFIX + "exclusive-topology";
  public static final String SUBGROUP_EXCLUSIVE_TOPOLOGY = PREFIX + "subgroup-exclusive-topology";
  public static final String SUBGROUP_SIZE = PREFIX + "subgroup-size";
  public static final String SUBGROUP_POLICY_TYPE = PREFIX + "subgroup-policy-type";
  public static final String LEADER_REQUESTS_TPUS = PREFIX + "leader-requests-tpus";
  public static final String WORKLOAD_AWARE_SCHEDULING = PREFIX + "workload-aware-scheduling";
  public static final String WORKLOAD_NAME = PREFIX + "workload-name";

  public static final String REPLACEMENT_GATE = PREFIX + "group-replacement";

  private LwsKeys() {}
}
