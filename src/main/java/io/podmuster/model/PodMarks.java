package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import java.util.List;
import java.util.function.Function;

/**
 * How {@code podmuster why} recognises the pods of a kind that is only judged. Group names never
 * follow from this.
 *
 * @param workload the name of the pod's object of this kind; empty for any other pod
 * @param podSets the {@link PodSet#role}s that the pod may have, the most exact first
 */
public record PodMarks(
    Kind kind, Function<Field, String> workload, Function<Field, List<String>> podSets)
    implements Contribution {
  /** For a kind whose pods have one label with its name and one with their role. */
  public static PodMarks ofLabels(Kind kind, String workload, String role) {
    return new PodMarks(
        kind, pod -> pod.label(workload).text(), pod -> List.of(pod.label(role).text()));
  }

  /** Those that the pod bears. */
  public static List<PodMarks> on(Field pod, Registry registry) {
    return Lists.filter(
        registry.all(PodMarks.class), marks -> !marks.workload().apply(pod).isEmpty());
  }
}
