package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Ordinals;
import io.podmuster.kueue.PlainGroup;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

final class BrokenPodGroup extends KueueRule {
  private static final String OUTCOME =
      ", so Kueue builds no Workload for the group and its pods stay gated.";

  BrokenPodGroup() {
    super(
        "queue.broken-pod-group",
        "The pods of a Kueue pod group disagree on its queue or size, or one has a bad size or rank, or the group's name is taken. All of them stay gated.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    queued
        .podGroup()
        .ifPresent(
            group -> {
              long total = group.totalCount().numberInText().orElse(0);
              if (total < 1) {
                report.add(
                    group.totalCount(),
                    "Pod group %s has %s, so Kueue will refuse the pod."
                        .formatted(
                            group.name(),
                            group.totalCount().isAbsent()
                                ? "no size"
                                : "size " + group.totalCount().node()),
                    "Set this annotation to the number of pods in the group, as a string.");
                return;
              }
              checkMembers(group, total, queued, report);
              checkRank(group, total, report);
              checkName(group, subject, report);
            });
  }

  private static void checkMembers(PlainGroup group, long total, Queued queued, Report report) {
    for (Field other : group.others()) {
      long theirs = other.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT).numberInText().orElse(total);
      if (theirs != total) {
        report.add(
            group.totalCount(),
            "This pod gives group %s a size of %d and pod %s gives it %d"
                    .formatted(group.name(), total, Meta.name(other), theirs)
                + OUTCOME,
            "Give every pod of the group the same size.");
        break;
      }
    }
    for (Field other : group.others()) {
      String theirs = other.label(KueueKeys.QUEUE_NAME).textOr(queued.name());
      if (!theirs.equals(queued.name())) {
        report.add(
            queued.label(),
            "This pod of group %s names queue %s and pod %s names %s"
                    .formatted(group.name(), queued.name(), Meta.name(other), theirs)
                + OUTCOME,
            "Give every pod of the group the same queue.");
        break;
      }
    }
  }

  private static void checkRank(PlainGroup group, long total, Report report) {
    Field rank = group.pod().label(KueueKeys.POD_GROUP_POD_INDEX);
    // An empty rank is Kueue's copy of a label that a later webhook sets.
    if (!rank.text().isEmpty() && Ordinals.parse(rank.text()).orElse(total) >= total) {
      report.add(
          rank,
          "Rank \"%s\" is not one of the ranks of a group of %d".formatted(rank.text(), total)
              + OUTCOME,
          "Number the pods from 0 to %d.".formatted(total - 1));
    }
  }

  private static void checkName(PlainGroup group, Subject subject, Report report) {
    if (MissingPrebuiltWorkload.nameIn(group.pod()).isPresent()) {
      return;
    }
    subject
        .lookup(Kinds.KUEUE_WORKLOAD, group.name())
        .found()
        .filter(workload -> !workload.annotation(KueueKeys.PREFIX + "is-group-workload").is("true"))
        .ifPresent(
            workload ->
                report.add(
                    KueueKeys.podGroupName(group.pod()),
                    "A Kueue Workload named %s exists and belongs to no pod group"
                            .formatted(group.name())
                        + OUTCOME,
                    "Give the group another name."));
  }
}
