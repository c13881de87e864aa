package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.offload.plan.OffloadGroupKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Asks a site about its groups, and finds those that make the request fail.
 *
 * <p>The Slurm plugin ({@code Status.go}, f8451d9) answers 500 to a whole request if Slurm has
 * forgotten one of its jobs and a rank left no status file. After a success it serves that same
 * answer for ten seconds, whatever is asked. So a failure costs nothing and is always true, a
 * success proves something only right after a failure, and each poll ends at its first success.
 */
final class StatusPoll {
  /** The plugin's ten seconds, and a margin. */
  private static final Duration SITE_CACHE = Duration.ofSeconds(12);

  /** Requests in one poll, half of them at most for groups that have failed before. */
  private static final int MOST_REQUESTS = 32;

  /** While the whole site fails, only one poll in this many asks group by group. */
  private static final int POLLS_BETWEEN_SEARCHES = 6;

  /**
   * The plugin calls Slurm before it looks at a pod, so asking about none of its own tests the
   * site.
   */
  private static final PodReference NOBODY =
      new PodReference(
          "podmuster",
          "status-probe",
          new UUID(0, 0).toString(),
          Map.of(),
          List.of("probe"),
          List.of(),
          false);

  /**
   * @param groups those that the answer is about
   * @param entries by pod UID
   * @param mayBePartial whether it may be a cached answer to another request, and so leave pods out
   * @param failing the groups that failed alone in this poll while the site worked, and since when
   */
  record Result(
      Set<OffloadGroupKey> groups,
      Map<String, Field> entries,
      boolean mayBePartial,
      Map<OffloadGroupKey, Instant> failing) {}

  private final Supplier<Instant> clock;

  /** The groups that have failed alone, with the one asked longest ago first. */
  private final Set<OffloadGroupKey> suspects = new LinkedHashSet<>();

  private final Map<OffloadGroupKey, Instant> failingSince = new HashMap<>();

  /** The groups that have been answered for since the present search began. */
  private final Set<OffloadGroupKey> cleared = new HashSet<>();

  private Instant partialUntil = Instant.MIN;
  private int pollsOfOutage;

  StatusPoll(Supplier<Instant> clock) {
    this.clock = clock;
  }

  /** Throws {@link SiteException} if the site as a whole gives no status. */
  Result run(Site site, Map<OffloadGroupKey, List<PodReference>> groups) {
    suspects.retainAll(groups.keySet());
    cleared.retainAll(groups.keySet());
    failingSince.keySet().retainAll(suspects);
    try {
      Result result = new Round(site, groups).run();
      pollsOfOutage = 0;
      return result;
    } catch (SiteException e) {
      // An outage counts against no group.
      failingSince.clear();
      pollsOfOutage++;
      throw e;
    }
  }

  private final class Round {
    private final Site site;
    private final Map<OffloadGroupKey, List<PodReference>> groups;
    private final List<OffloadGroupKey> failedAlone = new ArrayList<>();
    private Set<OffloadGroupKey> answered = Set.of();
    private Map<String, Field> entries = Map.of();
    private int requests;

    Round(Site site, Map<OffloadGroupKey, List<PodReference>> groups) {
      this.site = site;
      this.groups = groups;
    }

    Result run() {
      boolean mayBePartial = clock.get().isBefore(partialUntil);
      if (ask(groups.keySet())) {
        if (!mayBePartial) {
          suspects.clear();
          cleared.clear();
        }
        return new Result(Set.copyOf(without(answered, suspects)), entries, mayBePartial, Map.of());
      }
      if (pollsOfOutage % POLLS_BETWEEN_SEARCHES != 0 || !(retrySuspects() || search())) {
        site.status(List.of(NOBODY));
      }
      Instant now = clock.get();
      partialUntil = now.plus(SITE_CACHE);
      Map<OffloadGroupKey, Instant> failing = new HashMap<>();
      for (OffloadGroupKey group : failedAlone) {
        suspects.remove(group);
        suspects.add(group);
        failing.put(group, failingSince.computeIfAbsent(group, unused -> now));
      }
      return new Result(answered, entries, false, failing);
    }

    /** Returns whether a request succeeded, as does {@link #search}. */
    private boolean retrySuspects() {
      for (OffloadGroupKey suspect : suspects.stream().limit(MOST_REQUESTS / 2).toList()) {
        if (ask(List.of(suspect))) {
          suspects.remove(suspect);
          return true;
        }
        failedAlone.add(suspect);
      }
      return false;
    }

    private boolean search() {
      List<OffloadGroupKey> rest = without(groups.keySet(), suspects);
      while (!rest.isEmpty() && requests < MOST_REQUESTS) {
        if (rest.size() < groups.size() && ask(rest)) {
          cleared.clear();
          return true;
        }
        if (cleared.containsAll(rest)) {
          cleared.clear();
        }
        List<OffloadGroupKey> part = without(rest, cleared);
        while (part.size() > 1) {
          part = part.subList(0, part.size() / 2);
          // The cleared groups go along, so that their status stays fresh during a long search.
          if (ask(Stream.concat(cleared.stream(), part.stream()).toList())) {
            cleared.addAll(part);
            return true;
          }
        }
        if (!cleared.isEmpty() && ask(part)) {
          // So it is one of the cleared groups that fails now.
          cleared.clear();
          return true;
        }
        failedAlone.addAll(part);
        rest = without(rest, Set.copyOf(part));
      }
      return false;
    }

    private boolean ask(Collection<OffloadGroupKey> asked) {
      requests++;
      try {
        entries =
            site.status(
                asked.stream()
                    .flatMap(group -> groups.getOrDefault(group, List.of()).stream())
                    .toList());
        answered = Set.copyOf(asked);
        return true;
      } catch (SiteException e) {
        if (e.code() != 500) {
          throw e;
        }
        return false;
      }
    }
  }

  private static List<OffloadGroupKey> without(
      Collection<OffloadGroupKey> groups, Set<OffloadGroupKey> others) {
    return groups.stream().filter(group -> !others.contains(group)).toList();
  }
}
