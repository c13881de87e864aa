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

/**
 * What Podmuster's match conditions and policy cost the API server for pods that are never sent to
 * it.
 */
final class UnrelatedRows {
  private static final int ROUNDS = 5;
  private static final int PODS = 400;

  private static final Kind BINDING =
      Kind.clusterScoped(
          "admissionregistration.k8s.io",
          "ValidatingAdmissionPolicyBinding",
          "validatingadmissionpolicybindings",
          "v1");
  private static final List<Kind> PARTS =
      List.of(Kinds.VALIDATING_WEBHOOKS, Kinds.MUTATING_WEBHOOKS, BINDING);

  private final Site site;
  private final Api api;
  private int made;

  UnrelatedRows(Site site) {
    this.site = site;
    this.api = site.namespace("unrelated");
  }

  /** Each round has no part installed, then each part alone, and then all. */
  void run() {
    site.routeTo(site.start());
    Map<Kind, List<JsonNode>> installed = new HashMap<>();
    PARTS.forEach(
        kind ->
            installed.put(
                kind,
                api.list(kind).stream()
                    .filter(each -> Meta.name(Field.of(each)).startsWith("podmuster"))
                    .toList()));
    List<List<Kind>> variants =
        Lists.concat(Lists.concat(List.of(List.of()), Lists.map(PARTS, List::of)), List.of(PARTS));
    Map<List<Kind>, List<Double>> costs = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (List<Kind> variant : variants) {
        installed.forEach(
            (kind, objects) ->
                objects.forEach(object -> set(kind, object, variant.contains(kind))));
        Timings.pause(1.5);
        costs.computeIfAbsent(variant, unused -> new ArrayList<>()).add(millisForAPod());
      }
    }
    double none = Timings.median(costs.get(List.<Kind>of()));
    Table.atMost(
        "API server's CPU for unrelated pods, against none",
        1.05,
        Timings.median(costs.get(PARTS)) / none,
        "%.2fx",
        Table.text("a create and an update; %.2f ms without Podmuster", none));
    PARTS.forEach(
        kind ->
            Table.note(
                "  " + kind.name() + " alone",
                Table.text("%+.2f ms", Timings.median(costs.get(List.of(kind))) - none),
                ""));
    site.clear();
  }

  private void set(Kind kind, JsonNode object, boolean present) {
    api.delete(kind, Meta.name(Field.of(object)));
    if (present) {
      ObjectNode fresh =
          ((ObjectNode) object.deepCopy())
              .put("apiVersion", kind.apiVersion())
              .put("kind", kind.name());
      fresh.withObjectProperty("metadata").retain("name", "labels");
      api.tryCreate(fresh).succeeded();
    }
  }

  private double millisForAPod() {
    int first = made;
    made += PODS;
    Usage apiServer = site.apiServer();
    double before = apiServer.cpuSeconds();
    site.create(api, Kinds.POD, PODS, i -> unrelated(first + i), pod -> !Site.isHeld(pod));
    site.liftLastGate(api, PODS, i -> "web-" + (first + i), "example.com/bench");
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
    return pod;
  }
}
