package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.offload.plan.GroupKey;
import io.podmuster.offload.plan.Sighting;
import io.podmuster.settings.OffloadSettings.Timings;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * The pods that wait for news from one site, and the last news of each. It may be lost at any time.
 */
final class Sightings {
  private static final Logger LOG = Logger.getLogger(Sightings.class);

  private final Map<GroupKey, List<PodReference>> followed = new ConcurrentHashMap<>();
  private final Supplier<Instant> clock;
  private final StatusPoll poll;
  private volatile Map<String, Sighting> latest = Map.of();

  Sightings(Supplier<Instant> clock) {
    this.clock = clock;
    this.poll = new StatusPoll(clock);
  }

  void follow(GroupKey group, List<Field> pods) {
    if (pods.isEmpty()) {
      followed.remove(group);
    } else {
      followed.put(group, pods.stream().map(PodReference::of).toList());
    }
  }

  Map<String, Sighting> latest() {
    return latest;
  }

  /** Returns the groups of which there is news. An outage of the site changes nothing. */
  Set<GroupKey> poll(Site site, Timings timings) {
    Instant now = clock.get();
    Map<GroupKey, List<PodReference>> groups = new HashMap<>(followed);
    StatusPoll.Result result = poll.run(site, groups);
    result
        .failing()
        .forEach(
            (group, since) -> {
              if (!since.isBefore(now)) {
                LOG.warnf(
                    "The site answers 500 about %s alone. If that lasts for timings.lost, its job counts as lost",
                    group);
              }
            });
    Map<String, Sighting> next = new HashMap<>();
    Set<GroupKey> changed = new HashSet<>();
    groups.forEach(
        (group, pods) -> {
          for (PodReference pod : pods) {
            Sighting before = latest.get(pod.uid());
            Sighting after = sighting(group, pod, result, now, timings).orElse(before);
            if (after != null) {
              next.put(pod.uid(), after);
              if (before == null || !after.saysTheSameAs(before, timings)) {
                changed.add(group);
              }
            }
          }
        });
    latest = next;
    return changed;
  }

  private Optional<Sighting> sighting(
      GroupKey group, PodReference pod, StatusPoll.Result result, Instant now, Timings timings) {
    if (result.groups().contains(group)) {
      Field entry = result.entries().getOrDefault(pod.uid(), Field.ABSENT);
      return Optional.of(Sighting.after(latest.get(pod.uid()), entry, now))
          .filter(sighting -> sighting.isKnown() || !result.mayBePartial());
    }
    return Optional.ofNullable(result.failing().get(group))
        .map(since -> new Sighting(Field.ABSENT, now, since))
        .filter(sighting -> sighting.isLost(timings));
  }
}
