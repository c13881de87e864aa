package io.podmuster;

import static io.podmuster.testing.Known.REGISTRY;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.stamp.Mutator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Writes the file from which the chart takes its webhook rules and rights. {@code make manifests}
 * runs it.
 */
public final class ChartKinds {
  static final Path FILE = Path.of("kubernetes/chart/kinds.yaml");

  private ChartKinds() {}

  public static void main(String[] unused) throws IOException {
    Files.writeString(FILE, text(REGISTRY));
  }

  static String text(Registry registry) {
    StringBuilder text =
        new StringBuilder(
            "# Written by `make manifests` from the registry of kinds and schedulers. Do not edit.\n");
    List<Kind> custom =
        Lists.filter(
            registry.judged(), kind -> !registry.definitionOf(kind).has(Trait.KUBERNETES_OWN));
    section(
        text,
        "validated",
        Lists.map(custom, kind -> rule(kind, registry.definitionOf(kind).scalePath().isPresent())));
    section(
        text,
        "defaulted",
        registry.all(Mutator.class).stream()
            .filter(step -> !step.changesUpdates())
            .map(Mutator::kind)
            .filter(custom::contains)
            .distinct()
            .map(kind -> rule(kind, false))
            .toList());
    section(
        text,
        "gangedByDefault",
        Lists.map(
            Lists.filter(custom, kind -> registry.definitionOf(kind).defaultLevel().isPresent()),
            kind -> rule(kind, false)));
    List<Kind> surveyed =
        Lists.map(registry.all(Integration.Surveyed.class), each -> each.overview().kind());
    section(
        text,
        "read",
        rights(
            Stream.of(registry.cached(), registry.owners(), surveyed)
                .flatMap(List::stream)
                .toList()));
    for (Integration.ConsultedObject one : registry.all(Integration.ConsultedObject.class)) {
      text.append(
          "  - {apiGroups: [\"%s\"], resources: [%s], resourceNames: [%s]}\n"
              .formatted(one.kind().group(), one.kind().plural(), one.name()));
    }
    text.append("written:\n");
    for (GangScheduler provider : registry.schedulers().providers()) {
      List<Kind> kinds =
          Stream.concat(
                  provider.podGroupKind().stream(),
                  provider.parent().map(GangScheduler.Parent::kind).stream())
              .toList();
      text.append("  %s: %s\n".formatted(provider.name(), rights(kinds)));
    }
    section(
        text,
        "keyTests",
        registry.all(Integration.KeyMark.class).stream()
            .distinct()
            .map(
                mark ->
                    "key.%s('%s')"
                        .formatted(mark.anywhere() ? "contains" : "startsWith", mark.text()))
            .toList());
    return text.toString();
  }

  private static String rule(Kind kind, boolean scaled) {
    return "{apiGroups: [%s], apiVersions: %s, resources: %s}"
        .formatted(
            kind.group(),
            kind.versions(),
            scaled ? List.of(kind.plural(), kind.plural() + "/scale") : List.of(kind.plural()));
  }

  private static List<String> rights(List<Kind> kinds) {
    Map<String, SortedSet<String>> byGroup = new TreeMap<>();
    kinds.forEach(
        kind ->
            byGroup.computeIfAbsent(kind.group(), unused -> new TreeSet<>()).add(kind.plural()));
    return byGroup.entrySet().stream()
        .map(
            group ->
                "{apiGroups: [\"%s\"], resources: %s}".formatted(group.getKey(), group.getValue()))
        .toList();
  }

  private static void section(StringBuilder text, String name, List<String> items) {
    text.append(name).append(":\n");
    items.forEach(item -> text.append("  - ").append(item).append('\n'));
  }
}
