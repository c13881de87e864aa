package io.podmuster.interop;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.ControlPlane;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Scratch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cluster as one run sees it: a namespace and three nodes of 8 GPUs. The GPUs have a resource
 * name of their own, so that what a scheduler reserves here is missed here and nowhere else.
 */
final class Lane {
  static final int NODES = 3;

  // Well above the slowest honest step, a Job's back-off after lost pods, and well below the five
  // minutes after which kube-scheduler retries a pod that nothing has woken.
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Site site;
  private final Scenario.Run run;
  private final Api api;

  Lane(Site site, Scenario.Run run, String name) {
    this.site = site;
    this.run = run;
    api = site.api().in(name);
  }

  void open() {
    api.createNamespace();
    nodes().forEach(node -> ControlPlane.addNode(api, node, name(), gpu()));
  }

  String name() {
    return api.namespace();
  }

  /**
   * Podmuster takes any name with this start for an accelerator. KAI would parse it as a MIG
   * profile, and reserves nothing. A stock runtime selects no nodes, so only this keeps its pods in
   * the lane.
   */
  String gpu() {
    if (run.scenario().setup() == Setup.KAI_BY_DEFAULT) {
      return "example.com/gpu-" + name();
    }
    return scheduler() == Provider.KAI ? "nvidia.com/gpu" : "nvidia.com/mig-" + name();
  }

  String node(int index) {
    return name() + "-" + index;
  }

  Api api() {
    return api;
  }

  Provider scheduler() {
    return run.scheduler();
  }

  /** A workload from a manifest in the resources, not yet applied. A control has no label. */
  Workload workload(String manifest, String name) {
    return new Workload(this, manifest, name).set("LEVEL", run.labelled() ? "workload" : "");
  }

  Workload workload(String manifest) {
    return workload(manifest, "w");
  }

  /** Applies every document, and returns the warnings. */
  List<String> apply(String yaml) {
    List<String> warnings = new ArrayList<>();
    for (Field document :
        Fixtures.documents(yaml.replace("$LANE", name()).replace("$GPU", gpu()))) {
      // A webhook may not yet have seen the document before, such as a TrainJob's runtime.
      warnings.addAll(
          Await.within(
                  PATIENCE,
                  "the apply of " + Meta.name(document),
                  () -> api.tryApply(document.node()),
                  Answer::ok)
              .warnings());
    }
    return warnings;
  }

  void applyStockRuntime() {
    apply(Scratch.read(site.peers().folder().resolve(Project.STOCK_RUNTIME)));
  }

  /** A gang that needs every GPU of so many nodes must start. */
  Workload startGangOn(int nodes) {
    return startGang(nodes, 8);
  }

  Workload startGang(int pods, int gpusEach) {
    dropAbandonedGroupsOfControl();
    // Volcano takes a round to turn a group that has lost its pods into a reservation.
    awaitRound();
    awaitRound();
    return new Workload(this, "job", "next").set("UNIT", gpusEach).scale(pods).awaitBound(pods);
  }

  /**
   * Volcano ed72c7c8 makes a group for the owner of unlabelled pods, and goes on reserving one
   * pod's resources for it when they are all deleted. Podmuster's groups are never touched here.
   */
  void dropAbandonedGroupsOfControl() {
    if (run.labelled() || scheduler() != Provider.VOLCANO) {
      return;
    }
    // The groups are read first, so that none is newer than the list of pods.
    List<JsonNode> groups = api.list(groupKind(), "!" + Keys.GROUP);
    List<String> owners = api.list(Kinds.POD).stream().map(Lane::ownerUid).toList();
    groups.stream()
        .filter(group -> !owners.contains(ownerUid(group)))
        .forEach(group -> api.delete(groupKind(), Meta.name(Field.of(group))));
  }

  void cordon(boolean cordoned, int... nodes) {
    IntStream.of(nodes)
        .forEach(
            index ->
                api.patch(
                    Kinds.NODE, node(index), "spec: {unschedulable: %s}".formatted(cordoned)));
    awaitRound();
  }

  void awaitRound() {
    site.awaitRound(scheduler());
  }

  void await(String what, BooleanSupplier condition) {
    Await.within(PATIENCE, what, condition::getAsBoolean, Boolean::booleanValue);
  }

  /**
   * What why says of an object must be true, and status must agree. Returns its entry in status.
   */
  Field explain(Field object, Stuck expected, String... words) {
    return site.explanations().check(run.id(), name(), object, run.labelled(), expected, words);
  }

  List<Field> status() {
    return site.explanations().json("status", "-n", name()).get("workloads").items();
  }

  /** The leader's metric reaches this value for the lane. */
  void awaitMetric(String metric, double value, String... labels) {
    String[] all =
        Stream.concat(Stream.of("namespace=\"" + name() + "\""), Stream.of(labels))
            .toArray(String[]::new);
    await(
        "%s%s to be %s".formatted(metric, List.of(labels), value),
        () -> site.testbed().podmuster().replica().metric(metric, all) == value);
  }

  List<Field> pods() {
    return site.pods().in(name());
  }

  Kind groupKind() {
    return scheduler().podGroupKind();
  }

  /** The PodGroups and pods, one a line. */
  String describe() {
    return Stream.concat(
            api.list(groupKind()).stream().map(Lane::describeGroup),
            pods().stream().map(Members::describe))
        .collect(Collectors.joining("\n"));
  }

  void clear() {
    api.emptyNamespace();
    nodes().forEach(node -> api.delete(Kinds.NODE, node));
  }

  private Stream<String> nodes() {
    return IntStream.range(0, NODES).mapToObj(this::node);
  }

  private static String ownerUid(JsonNode object) {
    return Meta.controller(Field.of(object)).get("uid").text();
  }

  private static String describeGroup(JsonNode group) {
    return "PodGroup %s %s %s"
        .formatted(
            group.at("/metadata/name").asText(),
            group.at("/status/phase").asText(),
            group.path("spec"));
  }
}
