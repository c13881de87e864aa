package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.program.Program;
import io.podmuster.rules.program.ProgramRule;
import io.podmuster.text.Plural;
import java.util.List;

/** Follows the training operator 1.9, pytorch_defaults.go and pytorch/elastic.go. */
final class ElasticBounds extends ProgramRule {
  /** The sizes that the rendezvous takes. A missing bound equals the other, or else the workers. */
  record Range(long least, long most) {
    static Range of(Workload job) {
      Field elastic = job.spec().get("elasticPolicy");
      long least =
          elastic
              .get("minReplicas")
              .or(elastic.get("maxReplicas"))
              .numberOr(job.podSet(Roles.WORKER).map(PodSet::total).orElse(0L));
      return new Range(least, elastic.get("maxReplicas").numberOr(least));
    }
  }

  ElasticBounds() {
    super(
        "program.elastic-bounds",
        "A PyTorchJob has fewer pods than its elastic rendezvous waits for, or more than it takes. The master counts too, though the default bounds leave it out.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload job = subject.workload();
    Field elastic = job.spec().get("elasticPolicy");
    if (!job.is(Kubeflow.PYTORCH_JOB) || elastic.isAbsent() || elastic.get("standalone").isTrue()) {
      return;
    }
    List<Program> programs = Program.of(subject);
    if (programs.isEmpty()
        || Lists.any(programs, program -> program.mentions("nnodes", "--standalone"))) {
      return;
    }
    Range range = Range.of(job);
    long pods = Lists.sum(job.podSets(), PodSet::total);
    // With metrics, an autoscaler brings the workers within the bounds.
    boolean fixed =
        elastic.get("metrics").items().isEmpty() && job.podSet(Roles.WORKER).isPresent();
    String has =
        Plural.of(pods, "pod")
            + (job.podSet(Roles.MASTER).isPresent() ? ", the master among them" : "");
    if (range.least() > range.most()) {
      report.add(
          elastic.get("minReplicas"),
          "minReplicas is %d, above maxReplicas of %d, so torchrun will refuse to start."
              .formatted(range.least(), range.most()),
          "Lower minReplicas or raise maxReplicas.");
    } else if (fixed && pods < range.least()) {
      report.add(
          elastic.get("minReplicas").or(elastic.get("maxReplicas")),
          "The rendezvous waits for %d nodes, and the job has %s, so it never starts."
              .formatted(range.least(), has),
          "Add workers, or set minReplicas to at most %d.".formatted(pods));
    } else if (fixed && pods > range.most()) {
      report.add(
          elastic.get("maxReplicas").or(elastic),
          "The rendezvous takes at most %s, and the job has %s, so %d will be left out and hold %s resources."
              .formatted(
                  Plural.of(range.most(), "node"),
                  has,
                  pods - range.most(),
                  pods - range.most() == 1 ? "its" : "their"),
          "Set maxReplicas to at least %d, or run fewer pods.".formatted(pods));
    }
  }
}
