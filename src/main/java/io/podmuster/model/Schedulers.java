package io.podmuster.model;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The gang schedulers that are known, and which of them answers to a {@code schedulerName}. */
public final class Schedulers {
  private final List<GangScheduler> all;
  private final List<GangScheduler> providers;
  private final List<GangScheduler> withOwnQueues;

  Schedulers(List<GangScheduler> all) {
    this.all = List.copyOf(all);
    this.providers = all.stream().filter(each -> each.has(GangScheduler.Feature.PROVIDER)).toList();
    this.withOwnQueues =
        all.stream().filter(each -> each.has(GangScheduler.Feature.OWN_QUEUES)).toList();
  }

  public List<GangScheduler> all() {
    return all;
  }

  /** Those whose PodGroups Podmuster makes. */
  public List<GangScheduler> providers() {
    return providers;
  }

  /** The provider that admission recorded on a pod. */
  public Optional<GangScheduler> stampedOn(Field pod) {
    String name = pod.annotation(Keys.PROVIDER).text();
    return Lists.first(providers, each -> each.name().equals(name));
  }

  /** The field that named the pod's group, if the API server has dropped it. */
  public Optional<Pitfalls.DroppedField> droppedFrom(Field pod) {
    return stampedOn(pod).flatMap(provider -> provider.droppedFrom(pod));
  }

  /** The providers under which a pod names a group. */
  public List<GangScheduler> namedBy(Field pod) {
    return Lists.filter(
        providers, each -> !each.groupNameOn(pod).text().isEmpty() && each.isAwaitedBy(pod));
  }

  public Optional<GangScheduler> ofPodGroups(Kind kind) {
    return Lists.first(all, each -> each.podGroupKind().equals(Optional.of(kind)));
  }

  public Optional<GangScheduler> providerOf(String schedulerName, Settings settings) {
    return mapped(schedulerName, settings.gang().schedulers(), providers);
  }

  /** Whose queue keys the pods of this scheduler are read by. */
  public Optional<GangScheduler> queuesOf(String schedulerName, Settings settings) {
    return mapped(schedulerName, settings.queue().schedulers(), withOwnQueues)
        .or(() -> providerOf(schedulerName, settings).filter(withOwnQueues::contains));
  }

  /** Empty for a scheduler of which nothing is known. */
  public Optional<GangScheduler> runningAs(String schedulerName, Settings settings) {
    return providerOf(schedulerName, settings).or(() -> mapped(schedulerName, Map.of(), all));
  }

  /** The scheduler names that have a provider. */
  public SortedSet<String> mappedNames(Settings settings) {
    SortedSet<String> names = new TreeSet<>(settings.gang().schedulers().keySet());
    providers.forEach(each -> names.add(each.usualSchedulerName()));
    return names;
  }

  private static Optional<GangScheduler> mapped(
      String schedulerName, Map<String, String> setting, List<GangScheduler> among) {
    String chosen = setting.get(schedulerName);
    return Lists.first(
        among,
        each ->
            chosen == null
                ? each.usualSchedulerName().equals(schedulerName)
                : each.name().equalsIgnoreCase(chosen));
  }

  /** Throws {@link SettingsException} if the settings map a name to something that is not here. */
  public void check(Settings settings) {
    check("gang", settings.gang().schedulers(), providers);
    String chosen = settings.gang().defaultScheduler();
    if (!chosen.isEmpty() && providerOf(chosen, settings).isEmpty()) {
      throw new SettingsException(
          "gang.defaultScheduler: must be one of %s, or be added to gang.schedulers, not %s"
              .formatted(String.join(", ", mappedNames(settings)), TextNode.valueOf(chosen)));
    }
    check("queue", settings.queue().schedulers(), withOwnQueues);
  }

  private static void check(
      String section, Map<String, String> setting, List<GangScheduler> among) {
    new TreeMap<>(setting)
        .forEach(
            (schedulerName, chosen) -> {
              if (mapped(schedulerName, setting, among).isEmpty()) {
                throw new SettingsException(
                    "%s: must be one of %s, not %s"
                        .formatted(
                            FieldPath.of(section, "schedulers").key(schedulerName),
                            String.join(", ", Lists.map(among, GangScheduler::name)),
                            TextNode.valueOf(chosen)));
              }
            });
  }
}
