package io.podmuster.schedulers.kai;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.Member;
import io.podmuster.settings.Severity;
import java.util.stream.Stream;

final class KaiNameReplaced extends GangRule {

  KaiNameReplaced() {
    super(
        "gang.kai-name-replaced",
        Severity.WARN,
        "A pod with an owner names a KAI PodGroup, but KAI's pod-grouper overwrites that name with one of its own.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Workload workload = plan.workload();
    Field object = workload.object();
    // A stored pod already has the name that KAI gave it.
    if (workload.is(Kinds.POD) && (Meta.controller(object).isAbsent() || Meta.isStored(object))) {
      return;
    }
    for (Member member : plan.members()) {
      member
          .marker(Kai.SCHEDULER)
          .filter(named -> member.mayRunOn(Kai.SCHEDULER))
          .filter(
              named ->
                  Stream.of(member.template(), member.set().controller(), workload.body(), object)
                      .noneMatch(holder -> holder.annotation(Kai.SKIP_POD_GROUPER).is("true")))
          .ifPresent(
              named ->
                  report.add(
                      named.at(),
                      "KAI will replace the name \"%s\" with that of a group of its own making."
                          .formatted(named.at().text()),
                      "Add the annotation %s: \"true\" to the template."
                          .formatted(Kai.SKIP_POD_GROUPER)));
    }
  }
}
