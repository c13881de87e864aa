package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.claims.ComputeDomains;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.PodClaim;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Turns a pod's claims into what it takes of each node's devices. Constraints, counters and device
 * taints are left out, which only raises the bound.
 */
final class DeviceDemands {
  private static final String BY_CLASS = "deviceclass.resource.kubernetes.io/";

  /** Nodes that a shared claim needs, whatever their number of pods. */
  record Reach(PodClaim claim, BitSet nodes) {}

  private final Nodes nodes;
  private final ClusterView cluster;
  private final Map<String, Consumption> consumptions = new LinkedHashMap<>();
  private final List<Reach> reaches = new ArrayList<>();
  private final List<SingleNodeUse> anchors = new ArrayList<>();
  private final List<SelectorFailure> failures = new ArrayList<>();
  private final Supplier<Optional<Devices>> devices;

  DeviceDemands(Nodes nodes, Supplier<Optional<Devices>> devices, ClusterView cluster) {
    this.nodes = nodes;
    this.devices = devices;
    this.cluster = cluster;
  }

  List<Consumption> consumptions() {
    return List.copyOf(consumptions.values());
  }

  List<Reach> reaches() {
    return reaches;
  }

  List<SingleNodeUse> anchors() {
    return anchors;
  }

  List<SelectorFailure> failures() {
    return failures;
  }

  void add(PodClaim claim) {
    Field allocation = claim.lookup().found().orElse(Field.ABSENT).get("status", "allocation");
    if (claim.isShared() && allocation.isPresent()) {
      if (allocation.get("nodeSelector").isPresent()) {
        reaches.add(new Reach(claim, nodes.matching(allocation.get("nodeSelector"))));
      }
      return;
    }
    for (DeviceRequest request : claim.requests()) {
      Devices all = devices.get().orElse(null);
      if (all != null) {
        add(claim, request, all);
      } else if (!claim.isShared() && ComputeDomains.isChannel(request)) {
        long[] one = new long[nodes.size()];
        Arrays.fill(one, 1);
        consume(
            "channel",
            "of class " + request.deviceClasses().get(0),
            claim.source(),
            1,
            one,
            Long.MAX_VALUE);
      }
    }
  }

  private void add(PodClaim claim, DeviceRequest request, Devices all) {
    List<BitSet> matches = new ArrayList<>();
    for (Field choice : request.alternatives()) {
      BitSet matching = ofClass(choice.get("deviceClassName").text(), all).orElse(null);
      if (matching == null) {
        return;
      }
      narrow(
          matching,
          choice.get("selectors"),
          all,
          (missing, count) -> failures.add(new SelectorFailure(claim, missing, count)));
      matches.add(matching);
    }
    Field first = request.alternatives().get(0);
    String type = first.get("deviceClassName").text();
    String name = "of class " + String.join(" or ", new LinkedHashSet<>(request.deviceClasses()));
    boolean exact = matches.size() == 1 && request.count().isPresent();
    if (claim.isShared() || request.hasAdminAccess()) {
      reaches.add(new Reach(claim, Consumption.atLeast(servings(request, matches, all), 1)));
      if (claim.isShared() && Lists.all(matches, all::areLocal)) {
        anchors.add(
            new SingleNodeUse(
                claim.describe(),
                claim.source(),
                Misfit.Reason.NO_ROOM,
                "Use resourceClaimTemplateName, which gives each pod a claim of its own.",
                true));
      }
    } else if (!exact) {
      consume(
          claim.describe() + request.name(),
          name + " as " + claim.describe() + " asks",
          claim.source(),
          1,
          servings(request, matches, all),
          Long.MAX_VALUE);
    } else {
      BitSet ofClass = ofClass(type, all).orElseThrow();
      consume(
          type,
          name,
          claim.source(),
          request.least(),
          all.countsOn(nodes, ofClass),
          all.total(ofClass));
      if (!ofClass.equals(matches.get(0))) {
        consume(
            type + first.get("selectors").node(),
            name + " with the selectors of " + claim.describe(),
            claim.source(),
            request.least(),
            all.countsOn(nodes, matches.get(0)),
            all.total(matches.get(0)));
      }
    }
  }

  /** How often each node could serve a request, if each pod may take another alternative. */
  private long[] servings(DeviceRequest request, List<BitSet> matches, Devices all) {
    long[] servings = new long[nodes.size()];
    for (int i = 0; i < matches.size(); i++) {
      OptionalLong count = DeviceRequest.count(request.alternatives().get(i));
      long[] counts = all.countsOn(nodes, matches.get(i));
      // A request for all devices leaves none on that node for a second pod.
      boolean takesAll = count.isEmpty() && all.areLocal(matches.get(i));
      for (int node = 0; node < counts.length; node++) {
        long own =
            takesAll && counts[node] < Amounts.UNLIMITED
                ? Math.min(1, counts[node])
                : counts[node] / count.orElse(1);
        servings[node] = Math.min(servings[node] + own, Amounts.UNLIMITED);
      }
    }
    return servings;
  }

  private void consume(String key, String name, Field at, long each, long[] offered, long total) {
    Consumption earlier = consumptions.get(key);
    consumptions.put(
        key,
        new Consumption(
            Consumption.Type.DEVICE,
            "device " + key,
            name,
            at,
            each + (earlier == null ? 0 : earlier.each()),
            offered,
            total));
  }

  /** Empty for a class that is not known. A missing one has a rule of its own. */
  private Optional<BitSet> ofClass(String name, Devices all) {
    return cluster
        .get(Kinds.DEVICE_CLASS, "", name)
        .found()
        .map(
            type -> {
              BitSet matching = all.all();
              narrow(matching, type.get("spec", "selectors"), all, (missing, count) -> {});
              return matching;
            });
  }

  private static void narrow(
      BitSet matching, Field selectors, Devices all, BiConsumer<String, Integer> failed) {
    for (Field selector : selectors.items()) {
      DeviceSelector.Outcome outcome = all.select(selector.get("cel", "expression").text());
      BitSet failing = (BitSet) outcome.failing().clone();
      failing.and(matching);
      if (!failing.isEmpty()) {
        failed.accept(outcome.missing(), failing.cardinality());
      }
      matching.and(outcome.matching());
    }
  }

  /**
   * What each node offers of a resource. A DeviceClass may serve an extended one on the nodes that
   * do not advertise it.
   */
  long[] offering(String resource) {
    long[] advertised = nodes.allocatable(resource);
    if (!resource.contains("/")) {
      return advertised;
    }
    List<String> classes =
        resource.startsWith(BY_CLASS)
            ? List.of(resource.substring(BY_CLASS.length()))
            : Lists.map(
                Lists.filter(
                    cluster.list(Kinds.DEVICE_CLASS, "").orElse(List.of()),
                    type -> type.get("spec", "extendedResourceName").is(resource)),
                Meta::name);
    long[] offered = classes.isEmpty() ? advertised : advertised.clone();
    for (String name : classes) {
      long[] served =
          devices
              .get()
              .flatMap(all -> ofClass(name, all).map(matching -> all.countsOn(nodes, matching)))
              .orElse(null);
      for (int node = 0; node < offered.length; node++) {
        offered[node] =
            advertised[node] > 0
                ? advertised[node]
                : Math.max(offered[node], served == null ? Amounts.UNLIMITED : served[node]);
      }
    }
    return offered;
  }
}
