package io.podmuster.kinds.grove;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.MergedTree;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.Count;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Integration;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.NameLimit;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodMarks;
import io.podmuster.model.PodSet;
import io.podmuster.model.Submission;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.Subject;
import io.podmuster.rules.name.DuplicateName;
import io.podmuster.rules.program.RankSetup;
import io.podmuster.schedulers.kai.Kai;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.text.Plural;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * PodCliqueSet. Grove makes its gangs. This follows the operator's defaulting and validation
 * webhooks.
 */
public final class Grove {
  public static final Kind POD_CLIQUE_SET = api("PodCliqueSet");

  private static final Kind SCALING_GROUP = api("PodCliqueScalingGroup");
  private static final Kind CLIQUE = api("PodClique");

  /** For the names of a set, a scaling group and a clique together. */
  private static final int LONGEST_NAMES = 45;

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "PodCliqueSet",
          """
          Clique name:string labels:{string} annotations:{string} spec.podSpec:PodSpec
          Clique spec.replicas:int32 spec.minAvailable:int32
          Scaling name:string cliqueNames:[string] replicas:int32 minAvailable:int32
          PodCliqueSet metadata:Meta spec.replicas:int32 spec.template.cliques:[Clique]
          PodCliqueSet spec.template.podCliqueScalingGroups:[Scaling]
          """);

  public static final Integration INTEGRATION =
      Integration.of(
          new WorkloadKind(POD_CLIQUE_SET, Grove::adapt)
              .with(Trait.ONCE_UNKNOWN, Trait.CHILDREN_OWN_GROUPS)
              .withShortNames("pcs")
              .withFieldTypes(TYPES)
              .withChildren(SCALING_GROUP, CLIQUE)
              .withReplicas(WorkloadKind.Replicas.OF_ALL_ROLES)
              .withNameLimits(Grove::nameLimits)
              .withLifecycle(
                  Lifecycle.USUAL.runningWhen(
                      set ->
                          set.get("status", "availableReplicas").numberOr(0)
                              >= set.get("spec", "replicas").numberOr(0))),
          new PodMarks(POD_CLIQUE_SET, Grove::setOf, Grove::cliquesOf),
          new Integration.Gate(
              "grove.io/podgang-pending-creation",
              "Grove lifts it once the pod's PodGang is complete"),
          OperatorFailures.of(POD_CLIQUE_SET, SCALING_GROUP, CLIQUE)
              .failingWith("\\w+Create(OrUpdate)?Failed"),
          RankSetup.poolingGpus(POD_CLIQUE_SET),
          new RuleCase(
              "name.duplicate",
              (subject, report) -> {
                if (subject.workload().is(POD_CLIQUE_SET)) {
                  DuplicateName.check(
                      subject.workload().spec().get("template", "cliques"),
                      "name",
                      "cliques",
                      report);
                }
              }),
          new RuleCase("gang.too-few-pods", Grove::checkMinimums));

  private Grove() {}

  private static Kind api(String name) {
    return Kind.namespaced("grove.io", name, name.toLowerCase(Locale.ROOT) + "s", "v1alpha1");
  }

  private static String setOf(Field pod) {
    return pod.label("grove.io/podclique").isPresent()
        ? pod.label("app.kubernetes.io/part-of").text()
        : "";
  }

  /** A PodClique's name ends with its clique's, which may have dashes too. */
  private static List<String> cliquesOf(Field pod) {
    String name = pod.label("grove.io/podclique").text();
    return IntStream.range(0, name.length())
        .filter(i -> name.charAt(i) == '-')
        .mapToObj(i -> name.substring(i + 1))
        .toList();
  }

  private static Map<String, Field> scalingGroupsByClique(Field spec) {
    Map<String, Field> groups = new HashMap<>();
    for (Field group : spec.get("template", "podCliqueScalingGroups").items()) {
      group.get("cliqueNames").items().forEach(name -> groups.putIfAbsent(name.text(), group));
    }
    return groups;
  }

  private static List<Workload> adapt(Submission submission) {
    Field spec = submission.object().get("spec");
    Map<String, Field> groups = scalingGroupsByClique(spec);
    List<PodSet> sets =
        MergedTree.build(
            tree ->
                Lists.map(
                    spec.get("template", "cliques").items(),
                    clique ->
                        podSet(
                            clique,
                            groups.getOrDefault(clique.get("name").text(), Field.ABSENT),
                            spec,
                            tree)));
    // Kueue sees only the pods.
    return List.of(
        submission.workload(sets).withQueue(Field.ABSENT).with(baseGang(sets, submission)));
  }

  /** The order of startsAfter is kept by an init container, so all pods are made at once. */
  private static PodSet podSet(Field clique, Field group, Field spec, MergedTree tree) {
    Count pods = podsOf(clique);
    long least = Count.of(clique.get("spec", "minAvailable"), pods.value()).min(pods).value();
    Count copies = Count.of(group.get("replicas"), 1);
    Field podSpec = clique.get("spec", "podSpec");
    Field template = tree.branch(Field.at(Json.object(), clique.path()));
    Field metadata = tree.object(template, "metadata", clique.path());
    tree.copy(metadata, "labels", clique.get("labels"));
    tree.copy(metadata, "annotations", clique.get("annotations"));
    tree.copy(template, "spec", podSpec);
    tree.fill(
        tree.object(template, "spec", podSpec.path()),
        "priorityClassName",
        spec.get("template", "priorityClassName"));
    return PodSet.of(
            clique.get("name").text(),
            clique,
            template,
            new Count(pods.value() * copies.value(), pods.at()))
        .withReplicas(Count.of(spec.get("replicas"), 0))
        .withLeast(least * Count.of(group.get("minAvailable"), 1).min(copies).value());
  }

  private static Count podsOf(Field clique) {
    Field stated = clique.get("spec", "replicas");
    return new Count(Math.max(1, stated.numberOr(1)), stated.path());
  }

  /**
   * Only the backends for KAI and Volcano make PodGroups. Without a schedulerName, a setting
   * chooses.
   */
  private static OperatorGroups baseGang(List<PodSet> sets, Submission submission) {
    Optional<GangScheduler> scheduler =
        sets.stream()
            .findFirst()
            .flatMap(set -> submission.context().schedulerOf(set.template()))
            .filter(each -> each.equals(Kai.SCHEDULER) || each.equals(Volcano.SCHEDULER));
    return scheduler.isEmpty()
        ? OperatorGroups.NONE
        : OperatorGroups.NONE.with(
            new OperatorGang(
                OperatorGang.Source.CONTROLLER,
                "Each replica's base PodGang",
                scheduler,
                true,
                OptionalLong.of(Lists.sum(sets, set -> Math.min(set.least(), set.count().value()))),
                submission.object().get("spec", "template", "cliques"),
                false));
  }

  private static List<NameLimit> nameLimits(Workload workload) {
    Map<String, Field> groups = scalingGroupsByClique(workload.spec());
    return Lists.map(
        workload.podSets(),
        set ->
            NameLimit.of(
                LONGEST_NAMES
                    - set.role().length()
                    - groups.getOrDefault(set.role(), Field.ABSENT).get("name").text().length(),
                "Grove takes %d characters for it, clique \"%s\" and that clique's scaling group together"
                    .formatted(LONGEST_NAMES, set.role())));
  }

  private static void checkMinimums(Subject subject, Report report) {
    if (subject.workload().is(POD_CLIQUE_SET)) {
      Field template = subject.workload().spec().get("template");
      template
          .get("cliques")
          .items()
          .forEach(
              clique -> checkMinimum(clique.get("spec", "minAvailable"), podsOf(clique), report));
      template
          .get("podCliqueScalingGroups")
          .items()
          .forEach(
              group ->
                  checkMinimum(
                      group.get("minAvailable"), Count.of(group.get("replicas"), 1), report));
    }
  }

  private static void checkMinimum(Field minimum, Count replicas, Report report) {
    if (minimum.numberOr(0) > replicas.value()) {
      report.add(
          minimum,
          "The minimum of %s is above the %s, so Grove will refuse the set."
              .formatted(minimum.node(), Plural.of(replicas.value(), "replica")),
          "Lower minAvailable, or raise replicas.");
    }
  }
}
