package io.podmuster.why;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.workload.Adapters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The kinds that can be explained, by the names that kubectl takes for them. */
public final class KindNames {
  private static final Map<String, Set<Kind>> SHORT =
      Map.of(
          "po", Set.of(Kinds.POD),
          "cj", Set.of(Kinds.CRON_JOB),
          "deploy", Set.of(Kinds.DEPLOYMENT),
          "rs", Set.of(Kinds.REPLICA_SET),
          "sts", Set.of(Kinds.STATEFUL_SET),
          "lws", Set.of(Kinds.LEADER_WORKER_SET),
          "js", Set.of(Kinds.JOB_SET),
          "kwl", Set.of(Kinds.KUEUE_WORKLOAD),
          "wl", Set.of(Kinds.KUEUE_WORKLOAD),
          "pg",
              Set.of(
                  Kinds.NATIVE_POD_GROUP,
                  Kinds.VOLCANO_POD_GROUP,
                  Kinds.COSCHEDULING_POD_GROUP,
                  Kinds.KAI_POD_GROUP));

  private KindNames() {}

  public static List<Kind> explained() {
    return Stream.concat(
            Adapters.kinds().stream(), Stream.of(Kinds.REPLICA_SET, Kinds.KUEUE_WORKLOAD))
        .filter(
            kind ->
                !kind.equals(Kinds.TRAINING_RUNTIME)
                    && !kind.equals(Kinds.CLUSTER_TRAINING_RUNTIME))
        .toList();
  }

  /** The kinds meant by {@code job}, {@code jobs.batch}, {@code Job.v1.batch} and the like. */
  public static List<Kind> meantBy(String spelling) {
    String[] parts = spelling.toLowerCase(Locale.ROOT).split("\\.", 2);
    String name = parts[0];
    String group = parts.length > 1 ? parts[1] : "";
    return explained().stream()
        .filter(
            kind ->
                name.equalsIgnoreCase(kind.name())
                    || name.equals(kind.plural())
                    || SHORT.getOrDefault(name, Set.of()).contains(kind))
        .filter(
            kind ->
                kind.group().startsWith(group)
                    || kind.versions().stream()
                        .anyMatch(version -> group.equals(version + "." + kind.group())))
        .toList();
  }
}
