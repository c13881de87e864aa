package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Contribution;
import io.podmuster.model.Workload;
import java.util.List;

/**
 * The objects that an operator creates beside a workload's pods, and which need not exist before.
 */
public interface OperatorObjects extends Contribution {
  /**
   * A template of PersistentVolumeClaims.
   *
   * @param firstClaim the name of the first claim that is made from it
   * @param forEachPod false if all pods share one claim
   */
  record ClaimTemplate(Field template, String firstClaim, boolean forEachPod) {}

  /**
   * Whether the operator may create this object for the workload, other than from a claim template.
   */
  default boolean makes(Workload workload, Kind kind, String name) {
    return false;
  }

  default List<ClaimTemplate> claimTemplates(Workload workload) {
    return List.of();
  }

  /** For templates that a StatefulSet with the workload's name turns into claims. */
  static List<ClaimTemplate> ofStatefulSet(Field templates, Workload workload) {
    long first = workload.podSets().isEmpty() ? 0 : workload.podSets().get(0).firstIndex();
    return Lists.map(
        templates.items(),
        each ->
            new ClaimTemplate(each, Meta.name(each) + "-" + workload.name() + "-" + first, true));
  }
}
