package io.podmuster.status;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.why.Diagnosis;
import io.podmuster.why.Lineage;
import io.podmuster.why.Neighbourhood;
import io.podmuster.why.Survey;
import io.podmuster.why.Suspicion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Finds the stuck workloads of one namespace. */
public final class Census {
  private final Survey survey;
  private final IntPredicate mayExplain;
  private final Set<String> seen = new HashSet<>();
  private final Set<String> unexplainedPods = new HashSet<>();
  private final Set<String> listedGroups = new HashSet<>();
  private final List<StuckWorkload> stuck = new ArrayList<>();

  private int explained;

  private Census(Survey survey, IntPredicate mayExplain) {
    this.survey = survey;
    this.mayExplain = mayExplain;
  }

  /**
   * @param workloads those that may wait without having any pod
   * @param mayExplain whether to explain one more after so many. Those with pods come first, since
   *     only they can hold nodes.
   */
  public static Census take(
      Survey survey, String namespace, Stream<Field> workloads, IntPredicate mayExplain) {
    Census census = new Census(survey, mayExplain);
    Neighbourhood around = survey.in(namespace);
    List<Field> pods = around.podsOfUnsettledGangs();
    pods.forEach(pod -> census.unexplainedPods.add(Meta.uid(pod)));
    pods.forEach(census::examineTopOf);
    // A pod may claim a workload that it does not belong to.
    pods.stream()
        .filter(
            pod ->
                mayExplain.test(census.explained) && census.unexplainedPods.contains(Meta.uid(pod)))
        .forEach(census::examine);
    workloads
        .filter(object -> Suspicion.isWaitingForGang(object, survey))
        .forEach(census::examineTopOf);
    // A cache cannot show that a PodGroup has no pods, since it lacks those without a label.
    for (Field group : survey.isOfCaches() ? List.<Field>of() : around.leftoverGroups()) {
      census.examineTopOf(group);
      if (!census.listedGroups.contains(Meta.name(group))) {
        census.examine(group);
      }
    }
    return census;
  }

  private void examineTopOf(Field object) {
    examine(Lineage.topOf(object, survey.context()));
  }

  private void examine(Field object) {
    if (!seen.add(Meta.uid(object)) || !mayExplain.test(explained)) {
      return;
    }
    explained++;
    Diagnosis diagnosis = Diagnosis.of(object, survey);
    diagnosis.pods().forEach(pod -> unexplainedPods.remove(Meta.uid(pod)));
    StuckWorkload.of(object, diagnosis)
        .ifPresent(
            workload -> {
              stuck.add(workload);
              workload.gangs().forEach(gang -> listedGroups.add(gang.name()));
            });
  }

  /** The worst first. */
  public List<StuckWorkload> stuck() {
    return stuck.stream().sorted(StuckWorkload.WORST_FIRST).toList();
  }

  /** How many more workloads may be stuck. */
  public int unexamined() {
    return seen.size() - explained;
  }
}
