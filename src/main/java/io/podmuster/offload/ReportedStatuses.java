package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.ReportedStatus;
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
final class ReportedStatuses {
  private static final Logger LOG = Logger.getLogger(ReportedStatuses.class);

  private final Map<OffloadGroupKey, List<PodReference>> followed = new ConcurrentHashMap<>();
  private final Supplier<Instant> clock;
  private final StatusPoll poll;
  private volatile Map<String, ReportedStatus> latest = Map.of();

  ReportedStatuses(Supplier<Instant> clock) {
    this.clock = clock;
    this.poll = new StatusPoll(clock);
  }

  void follow(OffloadGroupKey group, List<Field> pods) {
    if (pods.isEmpty()) {
      followed.remove(group);
    } else {
      followed.put(group, pods.stream().map(PodReference::of).toList());
    }
  }

  Map<String, ReportedStatus> latest() {
    return latest;
  }

  /** Returns the groups of which there is news. An outage of the site changes nothing. */
  Set<OffloadGroupKey> poll(Site site, Timings timings) {
    Instant now = clock.get();
    Map<OffloadGroupKey, List<PodReference>> groups = new HashMap<>(followed);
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
    Map<String, ReportedStatus> next = new HashMap<>();
    Set<OffloadGroupKey> changed = new HashSet<>();
    groups.forEach(
        (group, pods) -> {
          for (PodReference pod : pods) {
            ReportedStatus before = latest.get(pod.uid());
            ReportedStatus after = lastReport(group, pod, result, now, timings).orElse(before);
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

  private Optional<ReportedStatus> lastReport(
      OffloadGroupKey group,
      PodReference pod,
      StatusPoll.Result result,
      Instant now,
      Timings timings) {
    if (result.groups().contains(group)) {
      Field entry = result.entries().getOrDefault(pod.uid(), Field.ABSENT);
      return Optional.of(ReportedStatus.after(latest.get(pod.uid()), entry, now))
          .filter(lastReport -> lastReport.isKnown() || !result.mayBePartial());
    }
    return Optional.ofNullable(result.failing().get(group))
        .map(since -> new ReportedStatus(Field.ABSENT, now, since))
        .filter(lastReport -> lastReport.isLost(timings));
  }
}
