package io.podmuster.rules.gang;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Workload;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class MisplacedKey extends GangRule {
  private static final List<String> USER_KEYS =
      List.of(Keys.GANG, Keys.GANG_NAME, Keys.MIN_COUNT, Keys.OFFLOAD);

  MisplacedKey() {
    super(
        "gang.misplaced-key",
        Severity.WARN,
        "A label or annotation of Podmuster, Kueue, a gang scheduler or an operator is misspelt or stands where nothing reads it, so it has no effect.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Workload workload = plan.workload();
    if (workload.podSets().isEmpty() && !workload.usesRuntime()) {
      return;
    }
    Search search =
        new Search(
            workload, plan.subject().registry().derive(KeyHomes.class, KeyHomes::new), report);
    workload.templates().forEach(template -> search.inMetadata(template, true));
    search.inMetadata(workload.object(), false);
    search.inMetadata(workload.body(), false);
    workload.jobTemplates().forEach(job -> search.inMetadata(job, false));
    workload.queueLabels().ifPresent(labels -> search.inMap(labels, null));
  }

  /** One key's homes in one workload. */
  private record Places(Set<JsonNode> maps, Optional<Field> usual, boolean anyHasKey) {
    static Places of(String key, List<Field> maps) {
      Set<JsonNode> nodes = Collections.newSetFromMap(new IdentityHashMap<>(maps.size()));
      maps.forEach(map -> nodes.add(map.node()));
      return new Places(
          nodes,
          maps.isEmpty() ? Optional.empty() : Optional.of(maps.get(0)),
          Lists.any(maps, map -> map.key(key).isPresent()));
    }
  }

  private static final class Search {
    private final Workload workload;
    private final KeyHomes known;
    private final Report report;
    private final Map<String, Places> places = new HashMap<>();
    private final Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    Search(Workload workload, KeyHomes known, Report report) {
      this.known = known;
      this.workload = workload;
      this.report = report;
    }

    void inMetadata(Field holder, boolean isTemplate) {
      Field labels = holder.get("metadata").get("labels");
      Field annotations = holder.get("metadata").get("annotations");
      inMap(labels, isTemplate ? annotations : null);
      inMap(annotations, isTemplate ? labels : null);
    }

    /**
     * @param sibling a pod template's other map; null elsewhere
     */
    void inMap(Field map, @Nullable Field sibling) {
      if (!map.node().isEmpty() && seen.add(map.node())) {
        map.node()
            .fieldNames()
            .forEachRemaining(
                key ->
                    known
                        .of(key)
                        .ifPresentOrElse(
                            home -> checkPlace(key, home, map, sibling),
                            () -> checkSpelling(key, map)));
      }
    }

    private void checkPlace(String key, KeyHome home, Field map, @Nullable Field sibling) {
      Places homes =
          places.computeIfAbsent(key, unused -> Places.of(key, home.maps().apply(workload)));
      Field beside = home.onTemplate() ? sibling : null;
      // A copy beside the one that counts is harmless; Kustomize and Kueue make such copies.
      boolean counts = beside == null ? homes.anyHasKey() : beside.key(key).isPresent();
      if (counts
          || homes.maps().contains(map.node())
          || (home.onTemplate() && isPatchedIntoUnknownRuntime(key))) {
        return;
      }
      report.add(
          map.key(key),
          "%s does not read %s here, so it has no effect.".formatted(home.reader(), key),
          (beside == null ? homes.usual() : Optional.of(beside))
              .map(usual -> "Move it to %s.".formatted(name(usual.path())))
              .orElseGet(
                  () ->
                      home.onTemplate()
                          ? "Move it to the pod templates, in the runtime or through spec.runtimePatches."
                          : "Remove it: it has no meaning on a %s.".formatted(workload.kind())));
    }

    private boolean isPatchedIntoUnknownRuntime(String key) {
      return workload.podSets().isEmpty()
          && workload.object().get("spec").node().findValue(key) != null;
    }

    private static String name(FieldPath path) {
      return path.beyond()
          .map(place -> place + ", or set it there through spec.runtimePatches")
          .orElseGet(path::toString);
    }

    private void checkSpelling(String key, Field map) {
      if (key.startsWith(Keys.PREFIX) && !key.equals(Keys.RANK)) {
        NearNames.nearest(key, USER_KEYS)
            .ifPresent(
                meant ->
                    report.add(
                        map.key(key),
                        "Podmuster does not know the key %s, so it has no effect.".formatted(key),
                        "Did you mean \"%s\"?".formatted(meant)));
      }
    }
  }
}
