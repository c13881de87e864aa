package io.podmuster.rules.name;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.rules.Doubt;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;
import io.podmuster.workload.Count;
import io.podmuster.workload.IntOrPercent;
import io.podmuster.workload.KubeflowAdapters;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

final class NameTooLong extends Rule {
  /** A StatefulSet labels its pods with its name, a dash and a hash of up to ten characters. */
  private static final int STATEFUL_SET = Names.MAX_LABEL - 11;

  private static final int CRON_JOB = 52;
  private static final int RAY_CLUSTER = 53;
  private static final int RAY_PARENT = 47;
  private static final int HASH_SUFFIX = "-12345678".length();
  private static final int LEADER_POD_SUFFIX = "-1234567890-abcde".length();
  private static final int GENERATED = 5;

  /**
   * @param most how many characters the object's name may have
   * @param because what goes wrong above that
   */
  private record Limit(long most, String because, boolean certain) {
    Limit(long most, String because) {
      this(most, because, true);
    }
  }

  NameTooLong() {
    super(
        "name.too-long",
        Severity.DENY,
        "The object's name leaves no room for what its operator appends to name a child, a host or a label, so the pods are never created.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Field name = workload.object().get("metadata", "name");
    int length = name.text().length();
    if (length == 0 && !workload.name().isEmpty()) {
      name = workload.object().get("metadata", "generateName");
      length = Math.min(name.text().length() + GENERATED, Names.MAX_LABEL);
    }
    int actual = length;
    List<Limit> exceeded =
        Lists.filter(limits(workload), limit -> actual > 0 && actual > limit.most());
    if (!exceeded.isEmpty()) {
      Limit broken =
          Collections.min(
              exceeded,
              Comparator.comparing((Limit limit) -> !limit.certain()).thenComparing(Limit::most));
      Doubt.when(!broken.certain(), report)
          .add(
              name,
              "The name has %d characters and may have %d: %s."
                  .formatted(length, Math.max(0, broken.most()), broken.because()),
              broken.most() > 0
                  ? "Shorten the name by "
                      + Plural.of(length - broken.most(), "character.", "characters.")
                  : "Shorten the name of the job or role, which leaves no room for any other.");
    }
  }

  private static List<Limit> limits(Workload workload) {
    if (workload.hasShape(Kinds.LEADER_WORKER_SET)) {
      return leaderWorkerSet(workload);
    }
    if (workload.is(Kinds.JOB_SET) || workload.is(Kinds.TRAIN_JOB)) {
      return Lists.map(workload.podSets(), NameTooLong::replicatedJob);
    }
    if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      int most = workload.is(Kinds.RAY_CLUSTER) ? RAY_CLUSTER : RAY_PARENT;
      return List.of(new Limit(most, "KubeRay accepts a longer one, but never starts it"));
    }
    if (workload.is(Kinds.MPI_JOB) || workload.is(Kinds.PYTORCH_JOB)) {
      return workload.podSets().stream()
          .filter(set -> set.count().value() > 0)
          .map(set -> host(kubeflowSuffix(set)))
          .toList();
    }
    if (workload.is(Kinds.STATEFUL_SET)) {
      return List.of(revisionLabel(0));
    }
    if (workload.is(Kinds.CRON_JOB)) {
      return List.of(new Limit(CRON_JOB, "Kubernetes appends 11 characters to name each Job"));
    }
    return workload.is(Kinds.JOB) ? job(workload.spec()) : List.of();
  }

  private static List<Limit> job(Field spec) {
    if (spec.get("completionMode").is("Indexed") && spec.get("completions").numberOr(1) > 0) {
      return List.of(host("-" + lastIndex(Count.of(spec.get("completions"), 1))));
    }
    return spec.get("manualSelector").isTrue()
        ? List.of()
        : List.of(
            new Limit(Names.MAX_LABEL, "Kubernetes writes it into a label of the Job's pods"));
  }

  private static Limit replicatedJob(PodSet set) {
    String job = "-" + set.role() + "-" + lastIndex(set.replicas());
    Field completions = set.job().get("completions");
    if (set.job().get("completionMode").is("NonIndexed")) {
      return appended(job, "JobSet", "a Job");
    }
    // JobSet's webhook counts the random part of a pod's name only where completions is written.
    return completions.isAbsent()
        ? host(job + "-0")
        : appended(job + "-" + lastIndex(Count.of(completions, 1)) + "-xxxxx", "JobSet", "a pod");
  }

  private static String kubeflowSuffix(PodSet set) {
    return set.role().equals(KubeflowAdapters.LAUNCHER)
        ? "-launcher"
        : "-" + set.role() + "-" + lastIndex(set.count());
  }

  private static List<Limit> leaderWorkerSet(Workload workload) {
    Field spec = workload.spec();
    int taken = 0;
    if (workload.is(Kinds.DISAGGREGATED_SET)) {
      long slice = lastIndex(Count.of(workload.object().get("spec", "slices"), 1));
      taken = HASH_SUFFIX + ("-" + slice + "-" + workload.body().get("name").text()).length();
    }
    boolean workers = spec.get("leaderWorkerTemplate", "size").numberOr(1) > 1;
    if (spec.get("groupIdentity").is("Hash")) {
      return workers
          ? List.of(
              revisionLabel(taken + HASH_SUFFIX),
              doubtful(revisionLabel(taken + LEADER_POD_SUFFIX), "under LWS 0.11, "))
          : List.of(
              new Limit(
                  Names.MAX_LABEL - HASH_SUFFIX - taken,
                  "LWS appends a hash to make each leader's host name, which is limited to 63"));
    }
    if (!workers) {
      return List.of(revisionLabel(taken));
    }
    Count replicas = Count.of(spec.get("replicas"), 1);
    Field maxSurge = spec.get("rolloutStrategy", "rollingUpdateConfiguration", "maxSurge");
    long surge = IntOrPercent.resolve(maxSurge, replicas.value(), RoundingMode.UP).orElse(0);
    long last = lastIndex(replicas);
    long lastInRollout = last + Math.max(0, Math.min(surge, replicas.value()));
    return List.of(
        revisionLabel(taken + ("-" + last).length()),
        doubtful(
            revisionLabel(taken + ("-" + lastInRollout).length()),
            "for the extra groups of a rollout, "));
  }

  private static Limit revisionLabel(int appended) {
    return new Limit(
        STATEFUL_SET - appended,
        "a StatefulSet labels its pods with its own name and a hash, and Kubernetes refuses the pods when that passes 63 characters");
  }

  private static Limit doubtful(Limit limit, String when) {
    return new Limit(limit.most(), when + limit.because(), false);
  }

  private static Limit host(String suffix) {
    return appended(suffix, "the controller", "a host");
  }

  private static Limit appended(String suffix, String who, String what) {
    return new Limit(
        Names.MAX_LABEL - suffix.length(),
        who
            + " appends \""
            + suffix
            + "\" to name "
            + what
            + ", which is refused above 63 characters");
  }

  private static long lastIndex(Count count) {
    return Math.max(0, count.value() - 1);
  }
}
