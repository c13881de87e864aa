package io.podmuster.schedulers.kubernetes;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Pods;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Integration;
import io.podmuster.model.PodSet;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.Member;
import java.util.List;
import java.util.Optional;

/** kube-scheduler with its own gang API. */
public final class Native {
  private static final String GROUP = "scheduling.k8s.io";
  private static final String[] VERSIONS = {"v1beta1", "v1alpha2", "v1alpha3"};

  /** The version of Kubernetes 1.36. */
  static final String FIRST_VERSION = "v1alpha2";

  public static final Kind POD_GROUP = Kind.namespaced(GROUP, "PodGroup", "podgroups", VERSIONS);
  public static final Kind WORKLOAD = Kind.namespaced(GROUP, "Workload", "workloads", VERSIONS);

  private static final GangScheduler.Link LINK =
      new GangScheduler.Link(
          pod -> pod.get("spec").get("schedulingGroup").get("podGroupName"),
          pod -> pod.withObjectProperty("spec").remove("schedulingGroup"),
          "spec.schedulingGroup.podGroupName");

  public static final GangScheduler SCHEDULER =
      new GangScheduler(
              "kubernetes", "Kubernetes' own gang scheduling", Pods.DEFAULT_SCHEDULER, LINK)
          .with(
              GangScheduler.Feature.PROVIDER,
              GangScheduler.Feature.KUBE_SCHEDULER,
              GangScheduler.Feature.KEEPS_TOPOLOGY,
              GangScheduler.Feature.COUNTS_ONLY)
          .withPodGroups(POD_GROUP)
          .with(
              new GangScheduler.Parent(
                  WORKLOAD,
                  group ->
                      group
                          .get("spec", "workloadRef")
                          .or(group.get("spec", "podGroupTemplateRef", "workload"))
                          .get("workloadName")))
          .withMinimumOfGroup(group -> group.get("spec", "schedulingPolicy", "gang", "minCount"))
          .withRequests(Native::requestsOfJob)
          .with(new NativePitfalls());

  public static final Integration INTEGRATION =
      Integration.of(
              SCHEDULER,
              new NativeProvider(),
              WorkloadKind.ofGroups(POD_GROUP),
              WorkloadKind.ofGroups(WORKLOAD).withShortNames().withFieldTypes(FieldTypes.ANY),
              GangRule.caseOf("gang.api-not-served", Native::checkRemovedField),
              RuleList.before("gang.unmapped-scheduler", new MinimumFixed()),
              RuleList.before("gang.too-few-pods", new InvalidGroup()),
              RuleList.before("gang.competing-markers", new SplitPriority(), new SystemPriority()),
              GangRule.caseOf("gang.competing-markers", Native::checkJobsGroup))
          .readingKeys(GROUP + "/");

  private Native() {}

  /** A Job asks for a group in {@code spec.scheduling}. Its minimum defaults to the parallelism. */
  private static List<GroupRequest> requestsOfJob(PodSet set) {
    Field asked = set.job().get("scheduling");
    if (asked.isAbsent()) {
      return List.of();
    }
    Field gang = asked.get("schedulingPolicy", "gang");
    Field stated = gang.get("minCount");
    GroupRequest.Minimum minimum =
        new GroupRequest.Minimum(
            stated.numberOr(Math.max(1, set.job().get("parallelism").numberOr(1))),
            stated.or(gang),
            stated.isPresent());
    return List.of(
        new GroupRequest(
            GroupRequest.Type.CONTROLLER,
            asked,
            Optional.of(SCHEDULER),
            gang.isPresent(),
            gang.isPresent() ? Optional.of(minimum) : Optional.empty()));
  }

  private static void checkRemovedField(GangFacts facts, Report report) {
    for (Member member : facts.members()) {
      Field old = member.set().spec().get("workloadRef");
      if (old.isPresent()
          && !member.bypassesScheduler()
          && !member.getsPodmustersGroup()
          && facts.subject().cluster().serves(POD_GROUP) == ClusterView.Served.YES) {
        report.add(
            old,
            "Kubernetes 1.36 removed workloadRef, so this cluster will drop the field and start the pods one by one.",
            "Name a PodGroup in spec.schedulingGroup.podGroupName, or use the label %s."
                .formatted(Keys.GANG));
      }
    }
  }

  private static void checkJobsGroup(GangFacts facts, Report report) {
    for (Member member : facts.members()) {
      Field ofJob = member.set().job().get("scheduling");
      if (ofJob.isPresent() && !member.isGroupedByPodmuster()) {
        member
            .marker(SCHEDULER)
            .ifPresent(
                named ->
                    report.add(
                        ofJob,
                        "The template names PodGroup \"%s\", so the Job makes no group of its own and this field has no effect."
                            .formatted(named.at().text()),
                        "Remove either scheduling or the template's schedulingGroup."));
      }
    }
  }
}
