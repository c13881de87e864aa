package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.model.Gang;
import io.podmuster.model.Gangs;
import io.podmuster.model.PodSet;
import io.podmuster.model.Registry;
import io.podmuster.model.StatedSize;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

final class NeverComplete extends Rule {
  static final String ID = "offload.never-complete";

  NeverComplete() {
    super(
        ID,
        Severity.DENY,
        "An offloaded group is sent only when all its pods exist, and this one never has a fixed, complete set of pods.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    List<PodSet> sets = OffloadedPods.of(workload);
    if (sets.isEmpty()) {
      return;
    }
    WorkloadKind runner = OffloadedPods.runner(subject);
    if (runner.api().equals(Kinds.POD)) {
      checkPlainPod(workload.object(), subject.registry(), report);
    } else if (runner.offloading().isPresent()) {
      checkEndpoints(sets, report);
      checkStartOrder(Gangs.of(sets, false, workload), report);
      sets.forEach(set -> checkCompletions(set, report));
      checkElasticity(workload, report);
    }
  }

  static void checkPlainPod(Field pod, Registry registry, Report report) {
    Field size = StatedSize.total(pod);
    if (registry.membership(pod).isEmpty()) {
      report.add(
          pod.label(Keys.GANG_NAME),
          "The pod is to be offloaded but names no group, so Podmuster cannot tell which pods go with it.",
          "Give every member the same label %s, and their number in the annotation %s."
              .formatted(Keys.GANG_NAME, Keys.MIN_COUNT));
    } else if (StatedSize.of(size) == 0) {
      report.add(
          size,
          "The pod is to be offloaded but does not state the size of its group, so Podmuster cannot tell when the group is complete.",
          "Set the annotation %s to the number of members, such as \"4\"."
              .formatted(
                  pod.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT).isPresent()
                      ? KueueKeys.POD_GROUP_TOTAL_COUNT
                      : Keys.MIN_COUNT));
    }
  }

  private static void checkEndpoints(List<PodSet> sets, Report report) {
    String first = OffloadedPods.endpoint(sets.get(0)).text();
    for (PodSet set : sets) {
      Field endpoint = OffloadedPods.endpoint(set);
      if (!endpoint.text().equals(first)) {
        report.add(
            endpoint,
            "Role \"%s\" names endpoint \"%s\" and role \"%s\" names \"%s\", but a group goes to one site, so it will never be sent."
                .formatted(set.role(), endpoint.text(), sets.get(0).role(), first),
            "Name the same endpoint on every template.");
      }
    }
  }

  private static void checkStartOrder(Gang gang, Report report) {
    gang.cutShortBy()
        .ifPresent(
            order ->
                report.add(
                    order.at(),
                    "Only %d of the group's %d pods will ever exist: %s, and no offloaded pod starts before all exist."
                        .formatted(gang.firstWave(), gang.size(), order.because()),
                    "Create all offloaded pods at once, or take the offload label off the pods that must run first."));
  }

  /** A Job runs its completions in waves, and a last wave that is short is never sent. */
  private static void checkCompletions(PodSet set, Report report) {
    Field completions = set.job().get("completions");
    long wave = set.count().value();
    long rest = wave == 0 ? 0 : completions.numberOr(0) % wave;
    if (rest > 0) {
      report.add(
          completions,
          "With %d completions and a parallelism of %d, the last group has only %d of %d pods and will never be sent."
              .formatted(completions.numberOr(0), wave, rest, wave),
          "Set completions and parallelism to the same number.");
    }
  }

  private static void checkElasticity(Workload workload, Report report) {
    Field spec = workload.spec();

    Field partial = workload.object().annotation(KueueKeys.JOB_MIN_PARALLELISM);
    if (partial.numberInText().orElse(Long.MAX_VALUE) < spec.get("parallelism").numberOr(1)) {
      report.addDoubtful(
          partial,
          "Kueue may lower the parallelism, and the last group of pods would then be too small to be sent.",
          "Remove the annotation.");
    }
    Field slices = workload.object().annotation(KueueKeys.PREFIX + "elastic-job");
    if (slices.is("true")) {
      report.add(
          slices,
          "Kueue may resize this job, but pods can never join or leave an offloaded group.",
          "Remove the annotation.");
    }
  }
}
