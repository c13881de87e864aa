package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class BadContainer extends MiniClusterRule {
  BadContainer() {
    super(
        "flux.bad-container",
        "A MiniCluster has no Flux container or several, or a container, service or volume that the operator rejects. It stalls without a word.");
  }

  @Override
  void check(Field cluster, Field spec, Report report) {
    List<Field> containers = spec.get("containers").items();
    List<Field> brokers =
        containers.stream().filter(container -> FluxAdapters.runsFlux(container, spec)).toList();
    if (brokers.size() != 1) {
      report.add(
          brokers.isEmpty() ? spec.get("containers") : brokers.get(1).get("runFlux"),
          "Exactly one container must run Flux, but %d do. %s".formatted(brokers.size(), STALLS),
          "Set runFlux on one container. In an Ensemble, the first always runs it.");
    }
    containers.forEach(
        container -> container(container, FluxAdapters.runsFlux(container, spec), report));
    spec.get("services").items().forEach(service -> service(service, report));
    volumes(spec.get("containers"), report);
    volumes(spec.get("services"), report);
  }

  private static void container(Field container, boolean runsFlux, Report report) {
    if (!runsFlux && container.get("name").text().isEmpty()) {
      report.add(
          container.get("name"),
          "A container that does not run Flux needs a name. " + STALLS,
          "Give it a name.");
    }
    if (container.get("launcher").isTrue() && container.get("batch").isTrue()) {
      report.add(
          container.get("batch"),
          "The container is both launcher and batch. " + STALLS,
          "Choose one. In an Ensemble, the first container is always a launcher.");
    }
    if (runsFlux
        && !container.get("command").text().isEmpty()
        && !container.get("commands", "script").text().isEmpty()) {
      report.add(
          container.get("commands", "script"),
          "The Flux container has both command and commands.script. " + STALLS,
          "Remove one of them.");
    }
  }

  private static void service(Field service, Report report) {
    if (service.get("name").text().isEmpty()) {
      report.add(service.get("name"), "A service needs a name. " + STALLS, "Give it a name.");
    }
    for (String hook : List.of("pre", "brokerPre", "workerPre")) {
      if (!service.get("commands", hook).text().isEmpty()) {
        report.add(
            service.get("commands", hook),
            "A service cannot have commands.%s. %s".formatted(hook, STALLS),
            "Move the step into the service's command or image.");
      }
    }
  }

  /** Of volumes that share a name, the operator looks only at the last. */
  private static void volumes(Field containers, Report report) {
    Map<String, Field> volumes = new LinkedHashMap<>();
    containers.items().forEach(container -> volumes.putAll(container.get("volumes").entries()));
    volumes.forEach(
        (name, volume) -> {
          if (hasAny(volume, "claimName", "hostPath")
              && !hasAny(volume, "path", "secretName", "configMapName")) {
            report.add(
                volume.get("path"),
                "Volume \"%s\" has no path to be mounted at. %s".formatted(name, STALLS),
                "Set path.");
          }
        });
  }

  private static boolean hasAny(Field volume, String... keys) {
    return Arrays.stream(keys).anyMatch(key -> !volume.get(key).text().isEmpty());
  }
}
