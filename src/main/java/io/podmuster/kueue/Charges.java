package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.settings.KueueResources;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What Kueue charges for a pod. A charge that cannot be known is left out, so this errs low. */
final class Charges {
  private final ClusterView cluster;
  private final String namespace;
  private final KueueResources settings;
  private final LimitRanges limitRanges;

  Charges(ClusterView cluster, String namespace, KueueResources settings) {
    this.cluster = cluster;
    this.namespace = namespace;
    this.settings = settings;
    this.limitRanges = new LimitRanges(cluster, namespace);
  }

  Resources ofPod(Field pod) {
    Resources requests = Resources.ofPod(pod, limitRanges::requestsOf).plus(overhead(pod));
    Resources charged =
        transformed(requests.only(name -> !settings.excludes(name)))
            .only(name -> !mayBeChargedAsDevices(name))
            .plus(devices(pod));
    return charged.only(name -> charged.get(name).signum() > 0).map(Charges::rounded);
  }

  /** Kueue counts in millicores and otherwise in whole units. */
  static BigDecimal rounded(String resource, BigDecimal amount) {
    return amount.setScale(resource.equals("cpu") ? 3 : 0, RoundingMode.CEILING);
  }

  private Resources overhead(Field pod) {
    String runtimeClass = pod.get("spec", "runtimeClassName").text();
    if (runtimeClass.isEmpty() || !pod.get("spec", "overhead").entries().isEmpty()) {
      return Resources.NONE;
    }
    return Resources.of(
        cluster
            .get(Kinds.RUNTIME_CLASS, "", runtimeClass)
            .found()
            .orElse(Field.ABSENT)
            .get("overhead", "podFixed"));
  }

  private Resources transformed(Resources requests) {
    if (settings.transformations().isEmpty()) {
      return requests;
    }
    SortedMap<String, BigDecimal> retained = new TreeMap<>(requests.amounts());
    SortedMap<String, BigDecimal> generated = new TreeMap<>();
    for (KueueResources.Transformation each : settings.transformations()) {
      BigDecimal input =
          requests
              .get(each.input())
              .multiply(requests.amounts().getOrDefault(each.multiplyBy(), BigDecimal.ONE));
      each.outputs()
          .forEach(
              (name, factor) ->
                  generated.merge(
                      name, input.multiply(Quantity.parse(factor).orElseThrow()), BigDecimal::add));
      if (each.strategy() == KueueResources.Strategy.REPLACE) {
        retained.remove(each.input());
      }
    }
    generated.values().removeIf(amount -> amount.signum() <= 0);
    return Resources.copyOf(retained).plus(Resources.copyOf(generated));
  }

  /** An extended resource that a DeviceClass backs is charged under that class's mapping. */
  private boolean mayBeChargedAsDevices(String resource) {
    return resource.contains("/")
        && Lists.any(
            cluster.list(Kinds.DEVICE_CLASS, "").orElse(List.of()),
            deviceClass ->
                deviceClass.get("spec", "extendedResourceName").is(resource)
                    && (!settings.areGiven()
                        || settings.mappingOf(Meta.name(deviceClass)).isPresent()));
  }

  private Resources devices(Field pod) {
    if (settings.deviceClassMappings().isEmpty()) {
      return Resources.NONE;
    }
    SortedMap<String, BigDecimal> counts = new TreeMap<>();
    for (TemplateRequest request : TemplateRequest.ofPod(pod, cluster, namespace)) {
      settings
          .mappingOf(request.deviceClass())
          .filter(mapping -> mapping.sources().isEmpty())
          .ifPresent(
              mapping ->
                  counts.merge(
                      mapping.name(), BigDecimal.valueOf(request.count()), BigDecimal::add));
    }
    return Resources.copyOf(counts);
  }
}
