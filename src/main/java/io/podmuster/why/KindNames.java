package io.podmuster.why;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import java.util.List;
import java.util.Locale;

/** The kinds that can be explained, by the names that kubectl takes for them. */
public final class KindNames {
  private static final List<String> OF_KUEUE_WORKLOAD = List.of("kwl", "wl");

  private KindNames() {}

  public static List<Kind> explained(Registry registry) {
    return Lists.concat(
        Lists.filter(
            registry.judged(),
            kind -> registry.definitionOf(kind).purpose() != WorkloadKind.Purpose.RUNTIME),
        List.of(Kinds.REPLICA_SET, Kinds.KUEUE_WORKLOAD));
  }

  /** The kinds meant by {@code job}, {@code jobs.batch}, {@code Job.v1.batch} and the like. */
  public static List<Kind> meantBy(String spelling, Registry registry) {
    String[] parts = spelling.toLowerCase(Locale.ROOT).split("\\.", 2);
    String name = parts[0];
    String group = parts.length > 1 ? parts[1] : "";
    List<Kind> meant =
        explained(registry).stream()
            .filter(
                kind ->
                    name.equalsIgnoreCase(kind.name())
                        || name.equals(kind.plural())
                        || registry
                            .findDefinition(kind)
                            .map(WorkloadKind::shortNames)
                            .orElse(OF_KUEUE_WORKLOAD)
                            .contains(name))
            .filter(
                kind ->
                    kind.group().startsWith(group)
                        || kind.versions().stream()
                            .anyMatch(version -> group.equals(version + "." + kind.group())))
            .toList();
    // As with kubectl, "job" and "job.batch" mean Kubernetes' own.
    return meant.contains(Kinds.JOB) ? List.of(Kinds.JOB) : meant;
  }
}
