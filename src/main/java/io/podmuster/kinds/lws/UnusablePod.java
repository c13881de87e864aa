package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.json.JsonPatch;
import io.podmuster.json.PatchTooLargeException;
import io.podmuster.json.WrongTypeException;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Workload;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Refusal;
import java.util.concurrent.ThreadLocalRandom;

/** Foretells what {@link LwsStamp} refuses, by stamping a copy of the pod. */
final class UnusablePod extends Rule {
  UnusablePod() {
    super(
        LwsPod.UNUSABLE,
        Severity.DENY,
        "A pod has a LeaderWorkerSet's name label, but its size, ordinal, group or PodGroup cannot be worked out. Admission refuses it whatever severity is set, since it cannot be mended later.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Field pod = workload.object();
    if (!workload.is(Kinds.POD) || pod.label(LwsKeys.NAME).isAbsent() || Meta.isStored(pod)) {
      return;
    }
    JsonPatch copy = new JsonPatch(pod.node().deepCopy());
    try {
      new LwsStamp(ThreadLocalRandom::current)
          .mutate(
              new Mutation(
                  Kinds.POD, true, Field.ABSENT, workload.namespace(), copy, subject.context()));
    } catch (Refusal refusal) {
      Finding finding = refusal.finding();
      report.add(finding.field(), finding.message(), finding.fix());
    } catch (WrongTypeException | PatchTooLargeException e) {
      // Neither says anything about the pod's identity.
    }
  }
}
