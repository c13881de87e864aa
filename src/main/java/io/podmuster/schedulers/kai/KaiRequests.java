package io.podmuster.schedulers.kai;

import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a workload asks of KAI, which reads it from the PodGroup. The order follows KAI's own
 * pod-grouper (default_grouper.go; 0.17).
 *
 * @param owners the top one first
 */
record KaiRequests(List<Field> owners, List<Field> pods) {
  static final String DEFAULT_QUEUE = "default-queue";
  static final String NODE_POOL = Kai.PREFIX + "node-pool";

  private static final String PRIORITY_CLASS = "priorityClassName";

  /** KubeRay's label, which KAI puts first. */
  private static final String OPERATORS_PRIORITY = ".io/priority-class-name";

  private static final Pattern DURATION =
      Pattern.compile("0|-?([0-9]{1,6}(\\.[0-9]{1,9})?(ns|us|ms|s|m|h)){1,4}");

  static KaiRequests of(GroupPlan plan) {
    OwnerChain chain = plan.reference().owners();
    return new KaiRequests(
        Lists.filter(List.of(chain.top(), chain.runner(), chain.nearest()), Field::isPresent),
        Lists.concat(plan.pods(), List.of(plan.reference().pod())));
  }

  static KaiRequests of(Workload workload, List<Field> templates) {
    return new KaiRequests(List.of(workload.object(), workload.body()), templates);
  }

  /** The label that decides the queue; absent for the default one. */
  Field queueLabel() {
    return label(Kai.QUEUE_LABEL).or(label("project"));
  }

  String queue() {
    String project = label("project").text();
    String pool = first(pods, pod -> pod.label(NODE_POOL)).text();
    return label(Kai.QUEUE_LABEL)
        .textOr(
            project.isEmpty() ? DEFAULT_QUEUE : pool.isEmpty() ? project : project + "-" + pool);
  }

  /** The first class that is named and exists, else KAI's class for the kind. */
  String priorityClass(ClusterView cluster) {
    return Stream.of(
            Lists.map(
                owners,
                owner ->
                    Lists.first(
                            List.copyOf(owner.get("metadata", "labels").entries().keySet()),
                            key -> key.endsWith(OPERATORS_PRIORITY))
                        .map(owner::label)
                        .orElse(Field.ABSENT)),
            Lists.map(Lists.concat(owners, pods), each -> each.label(PRIORITY_CLASS)),
            Lists.map(pods, pod -> pod.get("spec", PRIORITY_CLASS)))
        .flatMap(List::stream)
        .map(Field::text)
        .filter(name -> !name.isEmpty() && !cluster.get(Kinds.PRIORITY_CLASS, "", name).isAbsent())
        .findFirst()
        .orElse(
            !owners.isEmpty() && Kinds.DEPLOYMENT.describes(owners.get(0)) ? "inference" : "train");
  }

  Optional<String> preemptibility() {
    return Optional.of(label(Kai.PREEMPTIBILITY).text())
        .filter(List.of("preemptible", "non-preemptible")::contains);
  }

  /** One that KAI could not parse would keep it from reading any PodGroup. */
  Optional<String> duration(String name) {
    return Optional.of(annotation(Kai.PREFIX + name).text()).filter(DURATION.asMatchPredicate());
  }

  Field label(String key) {
    return first(Lists.concat(owners, pods), each -> each.label(key));
  }

  Field annotation(String key) {
    return first(Lists.concat(owners, pods), each -> each.annotation(key));
  }

  private static Field first(List<Field> holders, UnaryOperator<Field> key) {
    return Lists.first(Lists.map(holders, key), value -> !value.text().isEmpty())
        .orElse(Field.ABSENT);
  }
}
