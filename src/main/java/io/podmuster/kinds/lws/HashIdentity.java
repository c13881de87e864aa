package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.queue.KueueRule;
import io.podmuster.rules.queue.Queued;

final class HashIdentity extends KueueRule {
  HashIdentity() {
    super(
        "queue.hash-identity",
        "Kueue finds the Workload of a LeaderWorkerSet's pod by its group's ordinal, which Hash identity does not give. Workers stay gated while leaders run without quota.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    Field identity = subject.workload().spec().get("groupIdentity");
    if (subject.workload().hasShape(Lws.LEADER_WORKER_SET) && identity.is("Hash")) {
      report.add(
          identity,
          "Kueue cannot admit groups with Hash identity: their workers stay gated for ever, while their leaders run without quota.",
          "Use groupIdentity Ordinal with a Kueue queue.");
    }
  }
}
