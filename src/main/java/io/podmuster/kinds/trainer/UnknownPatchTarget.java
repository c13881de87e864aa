package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

final class UnknownPatchTarget extends TrainJobRule {
  private static final List<String> LISTS = List.of("containers", "initContainers");

  UnknownPatchTarget() {
    super(
        "trainjob.unknown-patch-target",
        Severity.DENY,
        "A runtime patch names a job or container that the runtime lacks. Trainer adds it as a new one without an image, so the pods are never created.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    TrainingRuntime runtime = TrainingRuntime.of(subject.workload()).orElse(null);
    if (runtime == null) {
      return;
    }
    Map<String, Field> jobs = new HashMap<>();
    runtime.jobs().items().forEach(job -> jobs.putIfAbsent(job.get("name").text(), job));
    for (Field patch : spec.get("runtimePatches").items()) {
      for (Field job :
          patch.get("trainingRuntimeSpec", "template", "spec", "replicatedJobs").items()) {
        checkJob(jobs, job.get("name"), podSpec(job), report);
      }
    }
    for (String older : List.of("podTemplateOverrides", "podSpecOverrides")) {
      for (Field override : spec.get(older).items()) {
        Set<String> seen = new HashSet<>();
        for (Field target : override.get("targetJobs").items()) {
          if (seen.add(target.get("name").text())) {
            checkJob(jobs, target.get("name"), override.get("spec").or(override), report);
          }
        }
      }
    }
  }

  private static void checkJob(Map<String, Field> jobs, Field name, Field patch, Report report) {
    Field job = jobs.get(name.text());
    if (job == null) {
      report.add(
          name,
          "The runtime has no job \"%s\", so the patch cannot apply and no pod will be created."
              .formatted(name.text()),
          choose(name, jobs.keySet(), "jobs"));
      return;
    }
    for (String list : LISTS) {
      if (patch.get(list).node().isEmpty()) {
        continue;
      }
      Set<String> known = Values.names(podSpec(job).get(list));
      for (Field container : patch.get(list).items()) {
        Field patched = container.get("name");
        // A container that brings its own image is a whole one, should Trainer ever admit that.
        if (!known.contains(patched.text()) && container.get("image").isAbsent()) {
          report.add(
              patched,
              "Job \"%s\" has no \"%s\" among its %s. The patch adds it as a container without an image, so Kubernetes will refuse the pod."
                  .formatted(name.text(), patched.text(), list),
              choose(patched, known, list));
        }
      }
    }
  }

  private static String choose(Field name, Set<String> known, String what) {
    return known.isEmpty()
        ? "Remove the entry: the runtime has no " + what + " there."
        : NearNames.didYouMean(name.text(), known)
            + "Name one of the runtime's %s: %s."
                .formatted(
                    what, known.stream().limit(20).sorted().collect(Collectors.joining(", ")));
  }

  private static Field podSpec(Field job) {
    return job.get("template", "spec", "template", "spec");
  }
}
