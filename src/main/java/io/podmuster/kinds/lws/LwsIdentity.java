package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Digests;
import io.podmuster.stamp.PodPaths;
import io.podmuster.stamp.Refusal;
import java.util.HexFormat;
import java.util.random.RandomGenerator;

/** An LWS pod's labels, host name, subdomain and subgroup. */
final class LwsIdentity {
  /** The characters that Kubernetes draws random names from. */
  private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";

  private static final int RANDOM_LENGTH = 16;
  private static final int KEY_IN_HOSTNAME = 8;

  private LwsIdentity() {}

  static void stamp(LwsPod pod, long size, RandomGenerator random) {
    if (!pod.isLeader()) {
      worker(pod);
    }
    // A pod without an index whose name ends in 0 has just become one.
    if (pod.isLeader()) {
      leader(pod, random);
    }
    subgroup(pod, size);
  }

  private static void leader(LwsPod pod, RandomGenerator random) {
    JsonPatch patch = pod.patch();
    if (pod.isHash()) {
      patch.fill(PodPaths.label(LwsKeys.GROUP_KEY), key(pod.namespace(), draw(random)));
      String key = pod.label(LwsKeys.GROUP_KEY);
      patch.fill(PodPaths.label(LwsKeys.GROUP_INDEX), key);
      patch.fill(
          PodPaths.SPEC.field("hostname"),
          pod.set() + "-" + key.substring(0, Math.min(key.length(), KEY_IN_HOSTNAME)));
    } else {
      if (pod.label(LwsKeys.GROUP_INDEX).isEmpty()) {
        patch.set(PodPaths.label(LwsKeys.GROUP_INDEX), Long.toString(pod.ordinal()));
      }
      patch.fill(PodPaths.label(LwsKeys.GROUP_KEY), key(pod.namespace(), pod.name()));
    }
    if (pod.annotation(LwsKeys.SUBDOMAIN_POLICY).is("UniquePerReplica")) {
      patch.set(PodPaths.SPEC.field("subdomain"), pod.isHash() ? pod.hostname() : pod.name());
    } else if (pod.subdomain().isEmpty()) {
      patch.set(PodPaths.SPEC.field("subdomain"), pod.set());
    }
    ExclusivePlacement.require(pod, LwsKeys.EXCLUSIVE_TOPOLOGY, LwsKeys.GROUP_KEY);
  }

  private static void worker(LwsPod pod) {
    pod.patch().set(PodPaths.label(LwsKeys.WORKER_INDEX), Long.toString(pod.ordinal()));
    if (pod.label(LwsKeys.GROUP_INDEX).isEmpty()) {
      throw new Refusal(
          LwsPod.UNUSABLE,
          pod.object().label(LwsKeys.GROUP_INDEX),
          "The worker does not say which group it belongs to, so its leader is unknown.",
          "Let the LWS controller create the pod, or remove the label %s.".formatted(LwsKeys.NAME));
    }
  }

  private static void subgroup(LwsPod pod, long size) {
    Field annotation = pod.annotation(LwsKeys.SUBGROUP_SIZE);
    if (annotation.isAbsent() || !pod.label(LwsKeys.SUBGROUP_INDEX).isEmpty()) {
      return;
    }
    long subgroupSize = pod.positive(annotation);
    if (pod.isLeader() && pod.annotation(LwsKeys.SUBGROUP_POLICY_TYPE).is("LeaderExcluded")) {
      return;
    }
    // Where only the workers divide evenly, the leader is one extra member of the first subgroup.
    boolean leaderIsExtra = (size - 1) % subgroupSize == 0 && size % subgroupSize != 0;
    String index =
        Long.toString(
            pod.isLeader() ? 0 : (pod.ordinal() - (leaderIsExtra ? 1 : 0)) / subgroupSize);
    pod.patch().set(PodPaths.label(LwsKeys.SUBGROUP_INDEX), index);
    pod.patch().set(PodPaths.label(LwsKeys.SUBGROUP_KEY), key(subgroupStem(pod), index));
    ExclusivePlacement.require(pod, LwsKeys.SUBGROUP_EXCLUSIVE_TOPOLOGY, LwsKeys.SUBGROUP_KEY);
  }

  private static String subgroupStem(LwsPod pod) {
    if (pod.isHash()) {
      return pod.label(LwsKeys.GROUP_KEY);
    }
    return pod.isLeader() ? pod.name() : pod.annotation(LwsKeys.LEADER_NAME).text();
  }

  private static String key(String scope, String name) {
    return HexFormat.of().formatHex(Digests.sha1(scope + "/" + name));
  }

  private static String draw(RandomGenerator random) {
    StringBuilder text = new StringBuilder(RANDOM_LENGTH);
    for (int i = 0; i < RANDOM_LENGTH; i++) {
      text.append(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
    }
    return text.toString();
  }
}
