package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.GroupRequest;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class PinnedMember extends GangRule {
  PinnedMember() {
    super(
        "gang.pinned-member",
        Severity.WARN,
        "A member of a gang has nodeName, so it bypasses the scheduler and starts alone.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    // A stored pod has the name of the node that the scheduler chose.
    Field object = plan.workload().object();
    if (plan.workload().is(Kinds.POD) && Meta.isStored(object)) {
      return;
    }
    for (Member member : plan.members()) {
      if (Pods.hasNode(member.template())
          && (member.level().isPresent()
              || member.requests().stream().anyMatch(GroupRequest::asksForGang))) {
        Field node = member.set().spec().get("nodeName");
        report.add(
            node,
            "The pod is bound to node \"%s\" from the start, so it will run without waiting for its gang."
                .formatted(node.text()),
            "Choose the node with a nodeSelector on kubernetes.io/hostname.");
      }
    }
  }
}
