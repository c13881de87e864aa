package io.podmuster.rules.fit;

import io.podmuster.fit.Need;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kueue.Demand;
import io.podmuster.model.Domain;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.PodSet;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Topology;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.StatedGang;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The pods of a workload that must run at the same time, with or without a gang. The strongest
 * claims come first.
 */
public record Needs(List<Need> all) {
  /** A JobSet may have thousands of roles, each with a gang of its own. */
  private static final int MOST = 64;

  public static List<Need> of(Subject subject) {
    return subject.derive(Needs.class, Needs::read).all();
  }

  private static Needs read(Subject subject) {
    Workload workload = subject.workload();
    if (workload.isRuntime() || workload.members().isEmpty()) {
      return new Needs(List.of());
    }
    List<Need> needs = new ArrayList<>();
    List<StatedGang> gangs =
        Lists.filter(
            GangFacts.of(subject).gangs(), gang -> gang.needsMoreThan(1) && gang.gang().size() > 1);
    gangs.stream().limit(MOST).forEach(gang -> addGang(gang, needs));
    gangs.stream().limit(MOST).forEach(gang -> addTopology(gang, needs));
    workload.domains().stream().limit(MOST).forEach(domain -> addDomain(domain, workload, needs));
    addKueueTopology(workload, needs);
    if (workload.runner().replicas() == WorkloadKind.Replicas.OF_ALL_ROLES) {
      add("Each replica", Need.Tie.PEERS, Lists.map(workload.members(), Needs::oneReplica), needs);
    }
    Need.Tie tie = tieOfAll(workload);
    boolean contentWithFewer =
        tie != Need.Tie.SERVICE && Lists.any(gangs, gang -> gang.gang().minCount().isPresent());
    if (!contentWithFewer) {
      if (tie == Need.Tie.BATCH && hasHostNames(workload)) {
        workload.members().stream()
            .limit(MOST)
            .forEach(
                set ->
                    add(
                        "Each Job of " + set.role(),
                        Need.Tie.PEERS,
                        List.of(oneReplica(set)),
                        needs));
      }
      stages(workload).stream()
          .limit(MOST)
          .forEach(
              sets -> add("The " + workload.kind(), tie, Lists.map(sets, Needs::whole), needs));
    }
    long least = Demand.leastParallelism(workload);
    return new Needs(least > 0 ? Lists.map(needs, need -> need.atMost(least)) : needs);
  }

  private static void addGang(StatedGang stated, List<Need> needs) {
    needOf(stated).ifPresent(needs::add);
  }

  /** Only where the scheduler will be told. Elsewhere the pods run, across domains. */
  private static void addTopology(StatedGang stated, List<Need> needs) {
    Need need =
        stated.source() == OperatorGang.Source.PODMUSTER
                && stated.has(GangScheduler.Feature.KEEPS_TOPOLOGY)
            ? needOf(stated).orElse(null)
            : null;
    if (need == null) {
      return;
    }
    if (!Topology.of(stated.gang()).required().isEmpty()) {
      needs.add(
          need.within(
              Lists.first(need.parts(), part -> part.available() > 0)
                  .orElseThrow()
                  .set()
                  .template()
                  .annotation(Keys.TOPOLOGY),
              1));
    } else if (stated.has(GangScheduler.Feature.REFINES_TOPOLOGY)) {
      need.parts().stream()
          .filter(
              part -> part.needed() > 0 && !Topology.of(part.set().template()).required().isEmpty())
          .limit(MOST)
          .forEach(
              part ->
                  needs.add(
                      Need.of("The role " + part.set().role(), Need.Tie.GANG, List.of(part))
                          .within(part.set().template().annotation(Keys.TOPOLOGY), 1)));
    }
  }

  private static Optional<Need> needOf(StatedGang stated) {
    Gang gang = stated.gang();
    // Other workloads may bring the rest of a named group, and then none of these pods is needed.
    long minimum = Math.min(stated.minimum().orElseThrow(), gang.firstWave());
    boolean isOwn =
        stated.source() != OperatorGang.Source.NAMED
            && stated.source() != OperatorGang.Source.SUPPOSED;
    List<Long> shares = gang.shares(minimum);
    List<Need.Part> parts = new ArrayList<>();
    for (int i = 0; i < shares.size(); i++) {
      parts.add(
          new Need.Part(
              gang.parts().get(i).podSet(), shares.get(i), gang.parts().get(i).firstWave()));
    }
    return minimum > 1
        ? Optional.of(
            Need.of(stated.title(), isOwn ? Need.Tie.GANG : Need.Tie.PEERS, parts)
                .withMinimum(minimum))
        : Optional.empty();
  }

  private static void addDomain(Domain domain, Workload workload, List<Need> needs) {
    List<PodSet> sets =
        Lists.filter(
            workload.members(), set -> domain.roles().contains(set.role()) && set.total() > 0);
    if (!sets.isEmpty()) {
      String title =
          sets.size() == 1 && workload.members().size() > 1
              ? "Each replica of " + sets.get(0).role()
              : "Each replica";
      needs.add(
          Need.of(title, Need.Tie.PEERS, Lists.map(sets, Needs::oneReplica))
              .within(domain.key(), domain.exclusive() ? sets.get(0).replicas().value() : 1));
    }
  }

  /** Kueue admits a pod set only if one domain of the required level holds all of it. */
  private static void addKueueTopology(Workload workload, List<Need> needs) {
    if (Demand.queueOf(workload).text().isEmpty() || Demand.isQueuedByPod(workload)) {
      return;
    }
    for (PodSet set : workload.members()) {
      Field key = set.template().annotation(KueueKeys.REQUIRED_TOPOLOGY);
      long pods =
          Demand.isQueuedByReplica(workload)
              ? Math.min(set.total(), set.count().value())
              : set.queued();
      if (!key.text().isEmpty() && pods > 0 && needs.size() < 2 * MOST) {
        needs.add(
            Need.of(
                    "The pod set " + set.role(),
                    Need.Tie.GANG,
                    List.of(new Need.Part(set, pods, pods)))
                .within(key, 1));
      }
      Field sliceKey =
          set.template().annotation(KueueKeys.PREFIX + "podset-slice-required-topology");
      long slice =
          Math.min(
              pods,
              set.template()
                  .annotation(KueueKeys.PREFIX + "podset-slice-size")
                  .numberInText()
                  .orElse(0));
      if (!sliceKey.text().isEmpty() && slice > 0 && needs.size() < 2 * MOST) {
        needs.add(
            Need.of(
                    "Each slice of " + set.role(),
                    Need.Tie.GANG,
                    List.of(new Need.Part(set, slice, slice)))
                .within(sliceKey, 1));
      }
    }
  }

  /** Roles that start after others have ended are never there together with them. */
  private static Collection<List<PodSet>> stages(Workload workload) {
    List<PodSet> members = workload.members();
    if (Lists.all(members, set -> triggerOf(set).afterEndOf().isEmpty())) {
      return List.of(members);
    }
    return members.stream()
        .collect(Collectors.groupingBy(Needs::triggerOf, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private static StartOrder.Trigger triggerOf(PodSet set) {
    return set.order().map(StartOrder::trigger).orElse(StartOrder.Trigger.NONE);
  }

  private static Need.Tie tieOfAll(Workload workload) {
    WorkloadKind runner = workload.runner();
    if (!runner.has(Trait.RUNS_TO_COMPLETION)) {
      return Need.Tie.SERVICE;
    }
    // The pods of Jobs find each other only through host names, and copies of a Job may be a sweep.
    boolean ofJobs = Lists.all(workload.members(), set -> set.job().isPresent());
    boolean copied = Lists.any(workload.members(), set -> set.replicas().value() > 1);
    return ofJobs && (copied || !hasHostNames(workload)) ? Need.Tie.BATCH : Need.Tie.PEERS;
  }

  private static boolean hasHostNames(Workload workload) {
    return workload.nameUse() == Workload.NameUse.SERVICES
        || Lists.any(workload.members(), set -> set.spec().get("subdomain").isPresent());
  }

  private static Need.Part oneReplica(PodSet set) {
    return part(set, Math.min(set.total(), set.count().value()));
  }

  private static Need.Part whole(PodSet set) {
    return part(set, set.total());
  }

  private static Need.Part part(PodSet set, long pods) {
    // A Job that runs in several batches expects its pods to take turns.
    boolean inBatches = set.job().get("completions").numberOr(0) > set.count().value();
    long needed = Math.min(pods, inBatches ? 0 : set.least());
    return new Need.Part(set, needed, needed);
  }

  private static void add(String title, Need.Tie tie, List<Need.Part> parts, List<Need> needs) {
    List<Need.Part> needed = Lists.filter(parts, part -> part.needed() > 0);
    if (Lists.sum(needed, Need.Part::needed) > 1) {
      needs.add(Need.of(title, tie, needed));
    }
  }
}
