package io.podmuster.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Ordinals;
import io.podmuster.workload.CoreAdapters;
import io.podmuster.workload.KubeflowAdapters;
import io.podmuster.workload.LwsAdapter;
import io.podmuster.workload.RayAdapter;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Recognises the labels that each operator puts on its pods. */
final class MembershipReader {
  private static final String JOB_SET = "jobset.sigs.k8s.io/";
  private static final String KUBEFLOW = "training.kubeflow.org/";
  private static final String RAY = "ray.io/";
  private static final String COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index";
  private static final OptionalLong FIRST = OptionalLong.of(0);
  private static final OptionalLong NO_INDEX = OptionalLong.empty();

  private MembershipReader() {}

  static Optional<Membership> read(Field pod) {
    Field owner = Meta.controller(pod);
    if (pod.label(LwsKeys.NAME).isPresent()) {
      return Optional.of(leaderWorkerSet(pod));
    }
    if (pod.label(JOB_SET + "jobset-name").isPresent()) {
      return Optional.of(jobSet(pod));
    }
    if (Kinds.RAY_CLUSTER.describes(owner)) {
      return Optional.of(ray(pod, owner));
    }
    if (pod.label(KUBEFLOW + "operator-name").is("mpi-operator") || isMpiOperatorsJob(owner)) {
      return Optional.of(mpi(pod, owner));
    }
    if (Kinds.PYTORCH_JOB.describes(owner)) {
      String role = pod.label(KUBEFLOW + "replica-type").text().toLowerCase(Locale.ROOT);
      return Optional.of(
          ownedBy(Kinds.PYTORCH_JOB, owner, role, index(pod.label(KUBEFLOW + "replica-index"))));
    }
    if (Kinds.JOB.describes(owner)) {
      return Optional.of(job(pod, owner));
    }
    if (Kinds.STATEFUL_SET.describes(owner)) {
      // A StatefulSet replaces one pod at a time, so its one group must span revisions.
      return Optional.of(ownedBy(Kinds.STATEFUL_SET, owner, CoreAdapters.MAIN, ordinal(pod)));
    }
    if (Kinds.REPLICA_SET.describes(owner) && pod.label("pod-template-hash").isPresent()) {
      return Optional.of(deployment(pod, owner));
    }
    return bare(pod);
  }

  /**
   * The training operator has an MPIJob too, in v1. Podmuster never sees those, so cannot verify
   * one.
   */
  private static boolean isMpiOperatorsJob(Field owner) {
    return Kinds.MPI_JOB.describes(owner)
        && !owner.get("apiVersion").is(Kinds.MPI_JOB.apiVersion("v1"));
  }

  private static Membership leaderWorkerSet(Field pod) {
    Field workerIndex = pod.label(LwsKeys.WORKER_INDEX);
    boolean leader = workerIndex.is("0");
    return new Membership(
        Kinds.LEADER_WORKER_SET,
        pod.label(LwsKeys.NAME).text(),
        "",
        pod.label(LwsKeys.REVISION).text(),
        leader ? LwsAdapter.LEADER : LwsAdapter.WORKER,
        pod.label(LwsKeys.GROUP_INDEX).text(),
        leader ? FIRST : less(index(workerIndex), 1));
  }

  private static Membership jobSet(Field pod) {
    return new Membership(
        Kinds.JOB_SET,
        pod.label(JOB_SET + "jobset-name").text(),
        pod.label(JOB_SET + "jobset-uid").text(),
        "",
        pod.label(JOB_SET + "replicatedjob-name").text(),
        pod.label(JOB_SET + "job-index").text(),
        completionIndex(pod));
  }

  /**
   * A worker's index counts hosts, which takes the group's {@code numOfHosts}: see {@link Ranks}.
   */
  private static Membership ray(Field pod, Field owner) {
    return pod.label(RAY + "node-type").is("head")
        ? ownedBy(Kinds.RAY_CLUSTER, owner, RayAdapter.HEAD, FIRST)
        : ownedBy(Kinds.RAY_CLUSTER, owner, pod.label(RAY + "group").text(), NO_INDEX);
  }

  /**
   * The launcher belongs to a Job of its own, so the members share no owner, only the job's name.
   */
  private static Membership mpi(Field pod, Field owner) {
    String name = pod.label(KUBEFLOW + "job-name").textOr(owner.get("name").text());
    boolean launcher = pod.label(KUBEFLOW + "job-role").is(KubeflowAdapters.LAUNCHER);
    // The name counts workers from 0 even where runLauncherAsWorker shifts the index label.
    return new Membership(
        Kinds.MPI_JOB,
        name,
        "",
        "",
        launcher ? KubeflowAdapters.LAUNCHER : KubeflowAdapters.WORKER,
        "",
        launcher ? FIRST : ordinal(pod));
  }

  private static Membership job(Field pod, Field owner) {
    String name = owner.get("name").text();
    if (pod.label("app").is("flux-operator") && pod.label("hpa-selector").is(name)) {
      return new Membership(
          Kinds.MINI_CLUSTER, name, "", "", CoreAdapters.MAIN, "", completionIndex(pod));
    }
    return ownedBy(Kinds.JOB, owner, CoreAdapters.MAIN, completionIndex(pod));
  }

  private static Membership deployment(Field pod, Field replicaSet) {
    String hash = pod.label("pod-template-hash").text();
    String name = replicaSet.get("name").text();
    String deployment =
        name.endsWith("-" + hash) ? name.substring(0, name.length() - hash.length() - 1) : name;
    return new Membership(
        Kinds.DEPLOYMENT,
        deployment,
        replicaSet.get("uid").text(),
        hash,
        CoreAdapters.MAIN,
        "",
        NO_INDEX);
  }

  /** A pod of no known workload joins a gang by name, and may state its own role and rank. */
  private static Optional<Membership> bare(Field pod) {
    String name = pod.label(Keys.GANG_NAME).textOr(KueueKeys.podGroupName(pod).text());
    OptionalLong index = index(pod.label(Keys.RANK).or(pod.label(KueueKeys.POD_GROUP_POD_INDEX)));
    return name.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Membership(
                Kinds.POD,
                name,
                "",
                "",
                pod.label(Keys.ROLE).textOr(CoreAdapters.MAIN),
                "",
                index));
  }

  private static Membership ownedBy(Kind shape, Field owner, String role, OptionalLong index) {
    return new Membership(
        shape, owner.get("name").text(), owner.get("uid").text(), "", role, "", index);
  }

  private static OptionalLong completionIndex(Field pod) {
    return index(pod.annotation(COMPLETION_INDEX).or(pod.label(COMPLETION_INDEX)));
  }

  private static OptionalLong ordinal(Field pod) {
    return Ordinals.of(Meta.name(pod));
  }

  static OptionalLong index(Field text) {
    return Ordinals.parse(text.text());
  }

  private static OptionalLong less(OptionalLong index, long amount) {
    return index.isPresent() && index.getAsLong() >= amount
        ? OptionalLong.of(index.getAsLong() - amount)
        : NO_INDEX;
  }
}
