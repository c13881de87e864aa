package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The home of each known label and annotation: Podmuster's, Kueue's, and those that integrations
 * contribute.
 */
final class KeyHomes {
  private static final String PODMUSTER = "Podmuster";
  private static final String KUEUE = "Kueue";

  private static final KeyHome EXEMPTIONS =
      KeyHome.annotations(PODMUSTER, workload -> List.of(workload.object()));

  private static final List<KeyHome> GENERAL =
      List.of(
          KeyHome.podLabels(PODMUSTER, Keys.GANG, Keys.OFFLOAD),
          KeyHome.podAnnotations(PODMUSTER, Keys.MIN_COUNT, Keys.TOPOLOGY, Keys.PREFERRED_TOPOLOGY),
          KeyHome.labels(
              PODMUSTER,
              workload ->
                  workload.runner().has(Trait.ONCE_UNKNOWN)
                      ? workload.templates()
                      : KeyHome.only(workload.is(Kinds.POD), workload.object()),
              Keys.GANG_NAME),
          new KeyHome(
              KUEUE,
              List.of(ofKueue("queue-name", "priority-class", "max-exec-time-seconds")),
              workload ->
                  workload
                      .queueLabels()
                      .map(List::of)
                      .orElseGet(() -> KeyHome.maps("labels", kueueHolders(workload))),
              false),
          KeyHome.annotations(
              KUEUE,
              workload -> KeyHome.only(workload.hasShape(Kinds.JOB), workload.body()),
              ofKueue("job-min-parallelism", "job-completions-equal-parallelism")),
          KeyHome.annotations(
              KUEUE, KeyHomes::kueueHolders, ofKueue("elastic-job", "admission-gated-by")),
          new KeyHome(
              KUEUE,
              List.of(KueueKeys.POD_GROUP_NAME),
              workload ->
                  Lists.concat(
                      KeyHome.maps("labels", workload.templates()),
                      KeyHome.maps("annotations", workload.templates())),
              false),
          KeyHome.podLabels(KUEUE, KueueKeys.POD_GROUP_POD_INDEX),
          KeyHome.podAnnotations(
              KUEUE, KueueKeys.POD_GROUP_TOTAL_COUNT, KueueKeys.POD_GROUP_POD_INDEX_LABEL),
          KeyHome.podAnnotations(
              KUEUE,
              ofKueue(
                  "pod-group-fast-admission",
                  "pod-group-serving",
                  "retriable-in-group",
                  "podset-required-topology",
                  "podset-preferred-topology",
                  "podset-unconstrained-topology",
                  "podset-slice-required-topology",
                  "podset-slice-size",
                  "podset-slice-required-topology-constraints",
                  "podset-group-name")));

  private final Map<String, KeyHome> byKey = new HashMap<>();

  KeyHomes(Registry registry) {
    Lists.concat(GENERAL, registry.all(KeyHome.class))
        .forEach(home -> home.keys().forEach(key -> byKey.put(key, home)));
  }

  Optional<KeyHome> of(String key) {
    return Optional.ofNullable(key.startsWith(Keys.EXEMPT_PREFIX) ? EXEMPTIONS : byKey.get(key));
  }

  private static String[] ofKueue(String... names) {
    return Stream.of(names).map(name -> KueueKeys.PREFIX + name).toArray(String[]::new);
  }

  /** The objects that Kueue can manage: the workload, or the children that it makes from these. */
  private static List<Field> kueueHolders(Workload workload) {
    if (workload.queueLabels().isPresent()) {
      return List.of();
    }
    // Kueue may not know the kind, and queue its pods by their own labels.
    if (workload.isOnlyJudged()) {
      return Lists.concat(List.of(workload.object()), workload.templates());
    }
    boolean onlyChild = workload.definition().has(Trait.RECURRING) || workload.isRuntime();
    return Lists.concat(
        onlyChild ? List.of(workload.body()) : List.of(workload.object(), workload.body()),
        workload.definition().kueueHold() == WorkloadKind.KueueHold.GATES_PODS_SINGLY
            ? workload.templates()
            : workload.jobTemplates());
  }
}
