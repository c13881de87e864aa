package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Fixtures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What Podmuster's match conditions and policy cost the API server for pods that are never sent to
 * it.
 */
final class UnrelatedRows {
  private static final int ROUNDS = 7;
  private static final int PODS = 400;

  private static final Kind BINDING =
      Kind.clusterScoped(
          "admissionregistration.k8s.io",
          "ValidatingAdmissionPolicyBinding",
          "validatingadmissionpolicybindings",
          "v1");
  private static final List<Kind> PARTS =
      List.of(Kinds.VALIDATING_WEBHOOKS, Kinds.MUTATING_WEBHOOKS, BINDING);

  /**
   * The validating entries that match pods. No mutating one has a condition for an unrelated pod.
   */
  private static final List<String> ENTRIES = List.of("built-in", "ordinary", "offloaded-pods");

  /** Some of Podmuster's configurations. */
  private record Setup(String name, Map<Kind, List<ObjectNode>> objects) {}

  /** The API server's CPU milliseconds for one pod. */
  private record Cost(double create, double update) {
    double both() {
      return create + update;
    }
  }

  private final Site site;
  private final Api api;
  private final Map<Kind, List<ObjectNode>> shipped = new HashMap<>();
  private final Setup none = new Setup("none", Map.of());
  private final List<Map<Setup, Cost>> rounds = new ArrayList<>();
  private int made;

  UnrelatedRows(Site site) {
    this.site = site;
    this.api = site.namespace("unrelated");
  }

  /** Each round has no part installed, then each part alone, and then all. */
  void run() {
    site.routeTo(site.start());
    PARTS.forEach(kind -> shipped.put(kind, read(kind)));
    Setup all = new Setup("all", shipped);
    List<Setup> parts =
        Lists.concat(
            Lists.map(ENTRIES, this::entry),
            List.of(
                only("the confinement policy", BINDING),
                only("the mutating entries", Kinds.MUTATING_WEBHOOKS)));
    for (int round = 0; round < ROUNDS; round++) {
      Map<Setup, Cost> costs = new HashMap<>();
      costs.put(none, measure(none));
      parts.forEach(part -> costs.put(part, measure(part)));
      costs.put(all, measure(all));
      rounds.add(costs);
      site.clear();
    }
    Table.atMost(
        "API server's CPU for unrelated pods, against none",
        1.05,
        median(costs -> costs.get(all).both() / costs.get(none).both()),
        "%.2fx",
        Table.text(
            "without Podmuster, a create takes %.2f ms and an update %.2f ms",
            median(costs -> costs.get(none).create()), median(costs -> costs.get(none).update())));
    for (Setup part : Lists.concat(parts, List.of(all))) {
      Table.note(
          "  " + part.name(),
          "",
          Table.text(
              "create %+.2f ms, update %+.2f ms",
              median(costs -> costs.get(part).create() - costs.get(none).create()),
              median(costs -> costs.get(part).update() - costs.get(none).update())));
    }
  }

  private double median(Function<Map<Setup, Cost>, Double> figure) {
    return Timings.median(Lists.map(rounds, figure));
  }

  /** Podmuster's objects of a kind, ready to be created again. */
  private List<ObjectNode> read(Kind kind) {
    List<ObjectNode> objects = new ArrayList<>();
    for (JsonNode stored : api.list(kind)) {
      if (Meta.name(Field.of(stored)).startsWith("podmuster")) {
        ObjectNode object =
            ((ObjectNode) stored).put("apiVersion", kind.apiVersion()).put("kind", kind.name());
        object.withObjectProperty("metadata").retain("name", "labels");
        objects.add(object);
      }
    }
    return objects;
  }

  private Setup only(String name, Kind kind) {
    return new Setup(name, Map.of(kind, shipped.get(kind)));
  }

  private Setup entry(String name) {
    ObjectNode configuration = shipped.get(Kinds.VALIDATING_WEBHOOKS).get(0).deepCopy();
    configuration
        .withArrayProperty("webhooks")
        .removeIf(entry -> !entry.get("name").asText().startsWith(name + "."));
    return new Setup(
        "the entry " + name, Map.of(Kinds.VALIDATING_WEBHOOKS, List.of(configuration)));
  }

  private Cost measure(Setup setup) {
    shipped.forEach(
        (kind, objects) -> objects.forEach(each -> api.delete(kind, Meta.name(Field.of(each)))));
    setup.objects().values().stream()
        .flatMap(List::stream)
        .forEach(object -> api.tryCreate(object).succeeded());
    // The API server reads its policies once a second.
    Timings.pause(1.5);
    int first = made;
    made += PODS;
    return new Cost(
        millisForAPod(
            () ->
                site.create(
                    api, Kinds.POD, PODS, i -> unrelated(first + i), pod -> !Site.isHeld(pod))),
        millisForAPod(
            () -> site.liftGate(api, PODS, i -> "web-" + (first + i), "example.com/bench")));
  }

  private double millisForAPod(Runnable writes) {
    Usage apiServer = site.apiServer();
    double before = apiServer.cpuSeconds();
    writes.run();
    return 1000 * (apiServer.cpuSeconds() - before) / PODS;
  }

  private static JsonNode unrelated(int number) {
    ObjectNode pod = Samples.object("pod.yaml");
    pod.set("metadata", Fixtures.tree("{name: web-%d, labels: {app: web}}".formatted(number)));
    ObjectNode spec = pod.withObjectProperty("spec").put("schedulerName", "default-scheduler");
    spec.remove("resourceClaims");
    spec.findParents("resources")
        .forEach(container -> ((ObjectNode) container).remove("resources"));
    spec.putArray("schedulingGates").addObject().put("name", "example.com/bench");
    // This one stays, or the scheduler would write to these pods during later rounds and rows.
    spec.withArrayProperty("schedulingGates").addObject().put("name", "example.com/never");
    return pod;
  }
}
