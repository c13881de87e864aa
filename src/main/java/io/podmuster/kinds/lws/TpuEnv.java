package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Work;
import io.podmuster.kube.Ordinals;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Quantity;
import io.podmuster.stamp.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** The variables that tell each TPU container of its slice: the whole group, or its subgroup. */
final class TpuEnv {
  private static final String RESOURCE = "google.com/tpu";
  private static final String HOSTNAMES = "TPU_WORKER_HOSTNAMES";
  private static final String WORKER_ID = "TPU_WORKER_ID";
  private static final String PORT = "TPU_PROCESS_PORT";
  private static final int FIRST_PORT = 8476;

  /** The API server takes no object above 3 MiB, so longer host lists could never be stored. */
  private static final long MAX_BYTES = 3 << 20;

  /**
   * The members {@code first} to {@code last}, where 0 is the leader, and this pod's place among
   * them.
   */
  private record Slice(long first, long last, long position) {}

  private TpuEnv() {}

  static void stamp(LwsPod pod, long size) {
    List<Field> containers = new ArrayList<>();
    for (Field container : Pods.containers(pod.object())) {
      if (asksForTpus(container.get("resources"))) {
        containers.add(container);
      }
    }
    if (containers.isEmpty()
        || defines(containers.get(0), HOSTNAMES)
        || defines(containers.get(0), WORKER_ID)) {
      return;
    }
    boolean leaderIn = pod.isLeader() || pod.annotation(LwsKeys.LEADER_REQUESTS_TPUS).is("true");
    long worker = pod.isLeader() ? 0 : pod.ordinal();
    if (pod.annotation(LwsKeys.SUBGROUP_SIZE).isPresent()) {
      write(pod, containers.subList(0, 1), subgroup(pod, worker, leaderIn));
    } else {
      long first = leaderIn ? 0 : 1;
      write(pod, containers, new Slice(first, size - 1, worker - first));
    }
  }

  private static Slice subgroup(LwsPod pod, long worker, boolean leaderIn) {
    long size = pod.positive(pod.annotation(LwsKeys.SUBGROUP_SIZE));
    long index =
        Ordinals.parse(pod.label(LwsKeys.SUBGROUP_INDEX))
            .orElseThrow(
                () ->
                    new Refusal(
                        LwsPod.UNUSABLE,
                        pod.object().label(LwsKeys.SUBGROUP_INDEX),
                        "The pod asks for TPUs but is in no subgroup, so it belongs to no TPU slice.",
                        "Under LeaderExcluded, give the leader a template without %s."
                            .formatted(RESOURCE)));
    long first = leaderIn ? size * index : size * ((worker - 1) / size) + 1;
    return new Slice(first, first + size - 1, (leaderIn ? worker : worker - 1) % size);
  }

  private static void write(LwsPod pod, List<Field> containers, Slice slice) {
    String stem = stem(pod);
    List<String> ports =
        IntStream.range(0, containers.size())
            .mapToObj(
                i ->
                    containers
                        .get(i)
                        .get("env")
                        .named(PORT)
                        .map(port -> port.get("value").text())
                        .orElse(Integer.toString(FIRST_PORT + i)))
            .toList();
    StringJoiner hosts = new StringJoiner(",");
    StringJoiner addresses = new StringJoiner(",");
    for (long member = slice.first(); member <= slice.last(); member++) {
      String host =
          (member == 0 ? leaderHost(pod, stem) : stem + "-" + member) + "." + pod.subdomain();
      for (String port : ports) {
        Work.spend(4 + host.length() / 8);
        hosts.add(host);
        addresses.add(host + ":" + port);
        requireStorable(pod, ((long) hosts.length() + addresses.length()) * containers.size());
      }
    }
    for (int i = 0; i < containers.size(); i++) {
      Field container = containers.get(i);
      FieldPath env = container.get("env").path();
      pod.patch().append(env, LwsEnv.variable(HOSTNAMES, hosts.toString()));
      pod.patch()
          .append(
              env,
              LwsEnv.variable(WORKER_ID, Long.toString(slice.position() * containers.size() + i)));
      pod.patch().append(env, LwsEnv.variable("TPU_NAME", stem));
      pod.patch().append(env, LwsEnv.variable("TPU_PROCESS_ADDRESSES", addresses.toString()));
      if (!defines(container, PORT)) {
        pod.patch().append(env, LwsEnv.variable(PORT, ports.get(i)));
      }
    }
  }

  /** What the workers' names begin with. A Hash leader has no name yet, only a host name. */
  private static String stem(LwsPod pod) {
    if (pod.isLeader()) {
      return pod.isHash() ? pod.hostname() : pod.name();
    }
    return pod.name().substring(0, pod.name().lastIndexOf('-'));
  }

  private static String leaderHost(LwsPod pod, String stem) {
    String address = pod.annotation(LwsKeys.LEADER_ADDRESS).text();
    return pod.isHash() && address.contains(".")
        ? address.substring(0, address.indexOf('.'))
        : stem;
  }

  private static void requireStorable(LwsPod pod, long bytes) {
    if (bytes > MAX_BYTES) {
      throw new Refusal(
          LwsPod.UNUSABLE,
          pod.annotation(LwsKeys.SUBGROUP_SIZE).or(pod.annotation(LwsKeys.SIZE)),
          "The TPU host lists of a slice this large pass 3 MiB, so the pod could not be stored.",
          "Use a smaller group, or subgroups.");
    }
  }

  private static boolean asksForTpus(Field resources) {
    return isAmount(resources.get("limits").key(RESOURCE))
        || isAmount(resources.get("requests").key(RESOURCE));
  }

  private static boolean isAmount(Field quantity) {
    return Quantity.of(quantity).filter(amount -> amount.signum() != 0).isPresent();
  }

  private static boolean defines(Field container, String variable) {
    return container.get("env").named(variable).isPresent();
  }
}
