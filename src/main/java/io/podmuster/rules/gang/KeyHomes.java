package io.podmuster.rules.gang;

import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Meta;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Where each known label and annotation is read. */
final class KeyHomes {
  static final String LABELS = "labels";
  static final String ANNOTATIONS = "annotations";

  /**
   * @param maps the label or annotation maps of a workload in which the key counts, the usual one
   *     first
   * @param onTemplate whether the pod templates are its only place
   */
  record Home(String reader, Function<Workload, List<Field>> maps, boolean onTemplate) {}

  private static final String PODMUSTER = "Podmuster";
  private static final String KUEUE = "Kueue";
  private static final String VOLCANO = "Volcano";
  private static final Map<String, Home> HOMES = new HashMap<>();

  static {
    onTemplates(PODMUSTER, LABELS, Keys.GANG, Keys.OFFLOAD);
    onTemplates(PODMUSTER, ANNOTATIONS, Keys.MIN_COUNT);
    put(
        PODMUSTER,
        workload -> only(workload.is(Kinds.POD), LABELS, workload.object()),
        Keys.GANG_NAME);

    put(
        KUEUE,
        KeyHomes::queueLabels,
        KueueKeys.QUEUE_NAME,
        KueueKeys.PREFIX + "priority-class",
        KueueKeys.PREFIX + "max-exec-time-seconds");
    put(
        KUEUE,
        workload -> only(workload.hasShape(Kinds.JOB), ANNOTATIONS, workload.body()),
        KueueKeys.JOB_MIN_PARALLELISM,
        KueueKeys.PREFIX + "job-completions-equal-parallelism");
    put(
        KUEUE,
        workload -> maps(ANNOTATIONS, kueueHolders(workload)),
        KueueKeys.PREFIX + "elastic-job",
        KueueKeys.PREFIX + "admission-gated-by");
    put(
        KUEUE,
        workload ->
            Lists.concat(
                maps(LABELS, workload.templates()), maps(ANNOTATIONS, workload.templates())),
        KueueKeys.POD_GROUP_NAME);
    onTemplates(KUEUE, LABELS, KueueKeys.POD_GROUP_POD_INDEX);
    onTemplates(
        KUEUE, ANNOTATIONS, KueueKeys.POD_GROUP_TOTAL_COUNT, KueueKeys.POD_GROUP_POD_INDEX_LABEL);
    for (String name :
        List.of(
            "pod-group-fast-admission",
            "pod-group-serving",
            "retriable-in-group",
            "podset-required-topology",
            "podset-preferred-topology",
            "podset-unconstrained-topology",
            "podset-slice-required-topology",
            "podset-slice-size",
            "podset-slice-required-topology-constraints",
            "podset-group-name")) {
      onTemplates(KUEUE, ANNOTATIONS, KueueKeys.PREFIX + name);
    }

    onTemplates(VOLCANO, ANNOTATIONS, GroupLink.VOLCANO_ANNOTATION);
    put(VOLCANO, KeyHomes::volcanoQueueAnnotations, GroupLink.VOLCANO_QUEUE_ANNOTATION);
    put(
        VOLCANO,
        workload ->
            maps(
                ANNOTATIONS,
                workload.podSets().stream()
                    .map(set -> Mechanism.directOwner(set, workload))
                    .filter(Field::isPresent)
                    .toList()),
        GangSystem.VOLCANO_MIN_MEMBER);
    onTemplates("Coscheduling", LABELS, GroupLink.COSCHEDULING_LABEL);
    onTemplates("YuniKorn", ANNOTATIONS, GangSystem.YUNIKORN_GROUPS, GangSystem.YUNIKORN_GROUP);

    put(
        "LeaderWorkerSet",
        workload ->
            only(
                workload.hasShape(Kinds.LEADER_WORKER_SET),
                ANNOTATIONS,
                workload.body(),
                workload.object()),
        LwsKeys.EXCLUSIVE_TOPOLOGY,
        LwsKeys.SUBGROUP_EXCLUSIVE_TOPOLOGY);
    put(
        "JobSet",
        workload ->
            workload.hasShape(Kinds.JOB_SET)
                ? maps(ANNOTATIONS, Lists.concat(List.of(workload.body()), jobTemplates(workload)))
                : List.of(),
        "alpha.jobset.sigs.k8s.io/exclusive-topology");
    put(
        "KubeRay",
        workload -> only(workload.hasShape(Kinds.RAY_CLUSTER), LABELS, workload.object()),
        Mechanism.RAY_GANG,
        "ray.io/priority-class-name");
  }

  private KeyHomes() {}

  static Optional<Home> of(String key) {
    return key.startsWith(Keys.EXEMPT_PREFIX)
        ? Optional.of(
            new Home(PODMUSTER, workload -> only(true, ANNOTATIONS, workload.object()), false))
        : Optional.ofNullable(HOMES.get(key));
  }

  static List<Field> jobTemplates(Workload workload) {
    return workload.hasShape(Kinds.JOB_SET)
        ? Lists.map(workload.podSets(), set -> set.source().get("template"))
        : List.of();
  }

  private static List<Field> queueLabels(Workload workload) {
    return workload.hasShape(Kinds.MINI_CLUSTER)
        ? List.of(workload.spec().get("jobLabels"))
        : maps(LABELS, kueueHolders(workload));
  }

  /** The objects that Kueue can manage: the workload, or the children that it makes from these. */
  private static List<Field> kueueHolders(Workload workload) {
    if (workload.hasShape(Kinds.MINI_CLUSTER)) {
      return List.of();
    }
    boolean onlyChild = workload.is(Kinds.CRON_JOB) || TrainingRuntime.isRuntime(workload.kind());
    return Lists.concat(
        onlyChild ? List.of(workload.body()) : List.of(workload.object(), workload.body()),
        workload.is(Kinds.DEPLOYMENT) ? workload.templates() : jobTemplates(workload));
  }

  /** Volcano reads the pod's; whoever makes a group for a whole workload reads the workload's. */
  private static List<Field> volcanoQueueAnnotations(Workload workload) {
    boolean madeForWorkload =
        workload.hasShape(Kinds.LEADER_WORKER_SET)
            || workload.is(Kinds.MPI_JOB)
            || (workload.hasShape(Kinds.JOB_SET)
                && (!workload.is(Kinds.JOB_SET) || Meta.controller(workload.object()).isPresent()));
    boolean madeByPodmuster =
        workload.templates().stream().anyMatch(template -> Level.of(template).isPresent());
    List<Field> owners = new ArrayList<>();
    if (madeForWorkload || madeByPodmuster) {
      owners.add(workload.body());
    }
    if (madeByPodmuster) {
      owners.addAll(Lists.concat(List.of(workload.object()), jobTemplates(workload)));
    }
    return maps(ANNOTATIONS, Lists.concat(owners, workload.templates()));
  }

  private static List<Field> only(boolean applies, String map, Field... holders) {
    return applies ? maps(map, List.of(holders)) : List.of();
  }

  private static List<Field> maps(String map, List<Field> holders) {
    return Lists.map(holders, holder -> holder.get("metadata", map));
  }

  private static void onTemplates(String reader, String map, String... keys) {
    Stream.of(keys)
        .forEach(
            key ->
                HOMES.put(
                    key, new Home(reader, workload -> maps(map, workload.templates()), true)));
  }

  private static void put(String reader, Function<Workload, List<Field>> maps, String... keys) {
    Stream.of(keys).forEach(key -> HOMES.put(key, new Home(reader, maps, false)));
  }
}
