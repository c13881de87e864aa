package io.podmuster.kinds.rbg;

import io.podmuster.json.Field;
import io.podmuster.json.MergedTree;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.model.Count;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Integration;
import io.podmuster.model.NameLimit;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodMarks;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Submission;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.program.RankSetup;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * RoleBasedGroup. No field means one thing in v1alpha1 and another in v1alpha2, so one reader
 * serves both.
 */
public final class RoleBasedGroups {
  public static final Kind GROUP =
      Kind.namespaced(
          "workloads.x-k8s.io", "RoleBasedGroup", "rolebasedgroups", "v1alpha2", "v1alpha1");

  private static final String PREFIX = "rbg.workloads.x-k8s.io/";
  static final String GANG = PREFIX + "group-gang-scheduling";
  static final String INSTANCE_GANG = PREFIX + "role-instance-gang-scheduling";

  private static final FieldTypes TYPES =
      FieldTypes.ANY.describing(
          "RoleBasedGroup",
          """
          Role name:string replicas:int32 dependencies:[string] template:Pod standalonePattern.template:Pod
          Role leaderWorkerPattern.size:int32 leaderWorkerPattern.template:Pod leaderWorkerSet.size:int32
          RoleBasedGroup metadata:Meta spec.roles:[Role]
          """);

  public static final Integration INTEGRATION =
      Integration.of(
          new WorkloadKind(GROUP, RoleBasedGroups::adapt)
              .with(Trait.ONCE_UNKNOWN, Trait.CHILDREN_OWN_GROUPS)
              .withShortNames("rbg")
              .withFieldTypes(TYPES)
              .withNameLimits(
                  group ->
                      List.of(
                          NameLimit.of(
                              Names.MAX_LABEL, "the operator writes it into a label of the pods")))
              .withChildren(Kinds.STATEFUL_SET, Kinds.DEPLOYMENT, Lws.LEADER_WORKER_SET),
          new PodMarks(
              GROUP, pod -> pod.label(PREFIX + "group-name").text(), RoleBasedGroups::podSetsOf),
          OperatorFailures.of(GROUP)
              .rejectingWith(
                  "Invalid(RoleTemplates|TemplateRef|RoleDependency|GangSchedulingAnnotations)")
              .failingWith("FailedReconcile(Workload|PodGroup)"),
          RankSetup.poolingGpus(GROUP),
          RuleList.of(new InvalidGroupRoles()));

  private RoleBasedGroups() {}

  private static List<String> podSetsOf(Field pod) {
    String role = pod.label(PREFIX + "role-name").text();
    String component =
        pod.label(PREFIX + "component-name")
            .textOr(pod.label(LwsKeys.WORKER_INDEX).is("0") ? Roles.LEADER : Roles.WORKER);
    return List.of(role + "-" + component.toLowerCase(Locale.ROOT), role);
  }

  private static List<Workload> adapt(Submission submission) {
    Field spec = submission.object().get("spec");
    List<PodSet> sets = MergedTree.build(tree -> new RoleReader(spec, tree).podSets());
    // Kueue sees only the children.
    return List.of(
        submission.workload(sets).withQueue(Field.ABSENT).with(groups(submission.object(), sets)));
  }

  /**
   * One group for all roles, of the size that GetGroupSize gives (helper.go). A flag of the
   * operator chooses its scheduler.
   */
  private static OperatorGroups groups(Field object, List<PodSet> sets) {
    Field policy = object.get("spec", "podGroupPolicy");
    Field asked =
        object.annotation(GANG).is("true")
            ? object.annotation(GANG)
            : policy.get("volcanoScheduling").or(policy.get("kubeScheduling"));
    if (asked.isAbsent()) {
      return OperatorGroups.NONE;
    }
    long size =
        Lists.sum(
            object.get("spec", "roles").items(),
            role ->
                new Count(
                        RoleReader.replicasOf(role).value() * RoleReader.sizeOf(role).value(),
                        role.path())
                    .value());
    Field queue =
        object.annotation(GANG + "-volcano-queue").or(policy.get("volcanoScheduling", "queue"));
    return OperatorGroups.NONE
        .with(OperatorGroups.Policy.ofQueue(queue, false))
        .with(
            new OperatorGang(
                OperatorGang.Source.CONTROLLER,
                "The operator's PodGroup",
                Optional.empty(),
                false,
                OptionalLong.of(Math.min(size, Lists.sum(sets, PodSet::total))),
                asked,
                false));
  }
}
