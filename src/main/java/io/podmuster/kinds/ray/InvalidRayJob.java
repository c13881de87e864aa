package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.model.Workload;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.io.StringReader;
import java.util.Iterator;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;

final class InvalidRayJob extends RayRule {
  /** Far above any real runtime environment, and a few milliseconds of parsing. */
  private static final int LONGEST_YAML = 256 * 1024;

  private static final List<String> MODES =
      List.of("K8sJobMode", "HTTPMode", "InteractiveMode", "SidecarMode");

  InvalidRayJob() {
    super(
        "ray.invalid-job",
        Severity.DENY,
        "A RayJob's fields for suspension, clean-up, submission or its cluster do not go together. KubeRay accepts the job and never starts it.");
  }

  static boolean selectsCluster(Workload workload) {
    return ClusterSpec.isSet(RayAdapter.jobOf(workload).get("clusterSelector"));
  }

  @Override
  void check(Subject subject, ClusterSpec cluster, Faults faults) {
    Workload workload = subject.workload();
    if (!RayAdapter.isJob(workload)) {
      return;
    }
    Field job = RayAdapter.jobOf(workload);
    faults.requireAtLeast(0, job.get("ttlSecondsAfterFinished"));
    faults.requireAtLeast(0, job.get("backoffLimit"));
    faults.requireAtLeast(1, job.get("activeDeadlineSeconds"));
    faults.requireAtLeast(1, job.get("preRunningDeadlineSeconds"));
    if (selectsCluster(workload)) {
      checkSelector(job, faults);
    } else {
      faults.addIf(
          cluster.spec().isAbsent(),
          cluster.spec(),
          "The job has no cluster to run on",
          "Add rayClusterSpec, or name a RayCluster in clusterSelector.");
    }
    if (!job.get("shutdownAfterJobFinishes").isTrue()) {
      checkWithoutShutdown(workload, job, faults);
    }
    checkSubmission(job, cluster, faults);
    checkRuntimeEnvironment(job.get("runtimeEnvYAML"), faults);
    if (job.get("deletionStrategy").isPresent()) {
      new DeletionStrategy(job, cluster, faults).check();
    }
  }

  private static void checkSelector(Field job, Faults faults) {
    Field name = job.get("clusterSelector").key("ray.io/cluster");
    faults.addIf(
        Values.isBlank(name),
        name,
        "The selector names no cluster",
        "Give it the key ray.io/cluster, with the RayCluster's name.");
    faults.addIf(
        job.get("suspend").isTrue(),
        job.get("suspend"),
        "A job on an existing cluster cannot be suspended",
        "Remove suspend, or give the job a rayClusterSpec of its own.");
    faults.addIf(
        job.get("submissionMode").is("SidecarMode"),
        job.get("submissionMode"),
        "SidecarMode cannot add its container to an existing cluster",
        "Use another mode, or give the job a rayClusterSpec of its own.");
  }

  private static void checkWithoutShutdown(Workload workload, Field job, Faults faults) {
    Field shutdown = job.get("shutdownAfterJobFinishes");
    String fix =
        ClusterSpec.isSet(job.get("deletionStrategy", "deletionRules"))
            ? "Remove deletionRules and set shutdownAfterJobFinishes to true, since they exclude each other."
            : "Set shutdownAfterJobFinishes to true.";
    faults
        .since("1.4")
        .addIf(
            job.get("ttlSecondsAfterFinished").numberOr(0) > 0,
            shutdown,
            "The job has ttlSecondsAfterFinished without shutdownAfterJobFinishes",
            fix);
    if (selectsCluster(workload)) {
      return;
    }
    if (job.get("suspend").isTrue()) {
      faults.add(shutdown, "The job is suspended without shutdownAfterJobFinishes", fix);
    } else if (!workload.queue().text().isEmpty() && !workload.isQueuedByWrapper()) {
      // In a cluster Kueue's webhook has set suspend by now. A file shows only the label.
      faults
          .report()
          .addDoubtful(
              shutdown,
              "Kueue suspends a queued RayJob, and refuses one without shutdownAfterJobFinishes.",
              fix);
    }
  }

  private static void checkSubmission(Field job, ClusterSpec cluster, Faults faults) {
    Field mode = job.get("submissionMode");
    if (!mode.text().isEmpty() && !MODES.contains(mode.text())) {
      // A later KubeRay may know more modes.
      faults
          .report()
          .addDoubtful(
              mode,
              "KubeRay 1.7 has no mode \"%s\", so it will start the cluster and never submit the job."
                  .formatted(mode.text()),
              NearNames.didYouMean(mode.text(), MODES)
                  + "Use one of "
                  + String.join(", ", MODES)
                  + ".");
    }
    faults.addIf(
        mode.is("InteractiveMode") && job.get("backoffLimit").numberOr(0) > 0,
        job.get("backoffLimit"),
        "A job in InteractiveMode cannot be retried",
        "Remove backoffLimit.");
    if (mode.is("SidecarMode")) {
      for (Field submitter : List.of(job.get("submitterPodTemplate"), job.get("submitterConfig"))) {
        faults.addIf(
            submitter.isPresent(),
            submitter,
            "SidecarMode has no submitter pod to configure",
            "Remove the field, or use K8sJobMode.");
      }
      InvalidCluster.requireNoRestart(cluster.head(), "SidecarMode", faults);
    }
  }

  private static void checkRuntimeEnvironment(Field yaml, Faults faults) {
    if (yaml.text().isEmpty() || yaml.text().length() > LONGEST_YAML) {
      return;
    }
    String fix = "Correct the YAML inside the string.";
    try {
      Iterator<Node> documents =
          new Yaml(new LoaderOptions()).composeAll(new StringReader(yaml.text())).iterator();
      if (documents.hasNext()) {
        Node first = documents.next();
        faults.addIf(
            !(first instanceof MappingNode) && !first.getTag().equals(Tag.NULL),
            yaml,
            "The runtime environment is no YAML map",
            fix);
      }
    } catch (MarkedYAMLException e) {
      // Go's parser reads a few forms that this one does not, such as a tab after a colon.
      faults
          .report()
          .addDoubtful(
              yaml,
              "The runtime environment does not parse as YAML (%s). KubeRay never starts a job whose YAML it cannot read."
                  .formatted(e.getProblem()),
              fix);
    } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException e) {
      // The text passes a limit of this parser, which proves nothing.
    }
  }

  @Override
  public boolean isConfirmedBy(String eventReason) {
    return isRefusal(eventReason);
  }
}
