package io.podmuster.rules.name;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Names;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Workload;
import java.util.regex.Pattern;

final class InvalidName extends Rule {
  private static final Pattern INSIDE_A_LABEL = Pattern.compile("[a-z0-9-]*");
  private static final Pattern STARTS_A_SERVICE = Pattern.compile("[a-z][a-z0-9-]*");
  private static final String SERVICE_FORM =
      "Use lower-case letters, digits and dashes, and start with a letter.";

  /** KubeRay names a worker pod after the first 50 characters of "cluster-group". */
  private static final int RAY_POD_PREFIX = 50;

  InvalidName() {
    super(
        "name.invalid",
        Severity.DENY,
        "The name of the object, or of a job, role or worker group, has characters that the Services, hosts or labels made from it cannot have.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (Values.speaksForObject(workload)) {
      checkOwnName(workload, report);
    }
    if (workload.is(Kinds.DISAGGREGATED_SET)) {
      checkPart(workload.body().get("name"), "role", "LeaderWorkerSet", report);
    } else if (workload.hasShape(Kinds.JOB_SET)) {
      workload.podSets().forEach(set -> checkPart(set.source().get("name"), "job", "Job", report));
      Field subdomain = workload.spec().get("network", "subdomain");
      if (Values.breaks(subdomain, Names::isDns1035Label)) {
        report.add(
            subdomain,
            "\"" + subdomain.text() + "\" cannot name a Service, so the JobSet will be refused.",
            SERVICE_FORM + " The limit is 63 characters.");
      }
    } else if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      workload
          .podSets()
          .forEach(set -> checkRayGroup(workload, set.source().get("groupName"), report));
    }
  }

  private static void checkOwnName(Workload workload, Report report) {
    Field metadata = workload.object().get("metadata");
    boolean generated = metadata.get("name").text().isEmpty();
    Field name = metadata.get(generated ? "generateName" : "name");
    String text = name.text();
    if (text.isEmpty()) {
      return;
    }
    if (!Names.isDnsSubdomain(
        generated ? text.substring(0, Math.min(text.length(), 58)) + "x" : text)) {
      report.add(
          name,
          "\"" + text + "\" is no valid name, so Kubernetes will refuse the object.",
          Values.DNS_SUBDOMAIN);
    } else if (namesAService(workload) && !STARTS_A_SERVICE.matcher(text).matches()) {
      report.add(
          name,
          "Services and hosts are named after \"%s\" and cannot have a dot or start with a digit, so the %s will never run."
              .formatted(text, workload.kind()),
          SERVICE_FORM);
    } else if (namesHosts(workload) && text.contains(".")) {
      report.add(
          name,
          "Hosts are named after \"%s\" and cannot have a dot, so Kubernetes will refuse the %s."
              .formatted(text, workload.kind()),
          "Use dashes in place of the dots.");
    }
  }

  private static boolean namesAService(Workload workload) {
    return workload.hasShape(Kinds.LEADER_WORKER_SET)
        || workload.hasShape(Kinds.RAY_CLUSTER)
        || workload.is(Kinds.JOB_SET)
        || workload.is(Kinds.TRAIN_JOB)
        || workload.is(Kinds.MPI_JOB)
        || workload.is(Kinds.PYTORCH_JOB);
  }

  private static boolean namesHosts(Workload workload) {
    return workload.is(Kinds.STATEFUL_SET)
        || (workload.is(Kinds.JOB) && workload.spec().get("completionMode").is("Indexed"));
  }

  private static void checkPart(Field name, String what, String child, Report report) {
    if (Values.breaks(name, INSIDE_A_LABEL.asMatchPredicate())) {
      report.add(
          name,
          "The %s name \"%s\" becomes part of a %s's name, which will be refused."
              .formatted(what, name.text(), child),
          "Use lower-case letters, digits and dashes.");
    }
  }

  private static void checkRayGroup(Workload workload, Field name, Report report) {
    String text = name.text();
    int suffix = workload.is(Kinds.RAY_CLUSTER) ? 0 : "-abcde".length();
    int underscore = text.indexOf('_');
    if (!Names.isLabelValue(text)) {
      report.add(
          name,
          "The group name \"%s\" becomes a label value, where it is not valid, so Kubernetes will refuse the group's pods."
              .formatted(text),
          Values.DNS_LABEL);
    } else if (underscore >= 0
        && workload.name().length() + suffix + 1 + underscore < RAY_POD_PREFIX) {
      report.add(
          name,
          "The group name \"%s\" becomes part of pod names, which cannot have an underscore, so Kubernetes will refuse the group's pods."
              .formatted(text),
          "Use dashes in place of the underscores.");
    }
  }
}
