package io.podmuster.plan;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.Need;
import io.podmuster.gate.plan.PodGroupProvider;
import io.podmuster.json.Field;
import io.podmuster.judge.PodsToCome;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kueue.Demand;
import io.podmuster.model.Context;
import io.podmuster.model.Count;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.PodSet;
import io.podmuster.model.Ranks;
import io.podmuster.model.Roles;
import io.podmuster.model.StatedSize;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.Subject;
import io.podmuster.rules.TooLarge;
import io.podmuster.rules.fit.Needs;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.StatedGang;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Works out each workload's groups from the same model as the gate's controller. */
public final class Planner {
  private record GangOfPods(String namespace, String group) {}

  private record BarePod(Workload workload, List<Finding> findings, Context context) {}

  private final List<WorkloadPlan> ofWorkloads = new ArrayList<>();
  private final Map<GangOfPods, List<BarePod>> barePods = new LinkedHashMap<>();

  public void add(Kind kind, Field object, String namespace, Judgement judgement, Context context) {
    if (context.registry().definitionOf(kind).purpose() != WorkloadKind.Purpose.RUNS_PODS) {
      return;
    }
    List<Finding> findings = judgement.findings();
    if (TooLarge.isIn(judgement)) {
      ofWorkloads.add(
          new WorkloadPlan(
              kind.name(),
              namespace,
              Meta.nameOrPrefix(object),
              0,
              Optional.empty(),
              List.of(),
              new Outlook(Outlook.Answer.UNKNOWN, "It is too large to judge."),
              findings));
      return;
    }
    List<Workload> all = context.adapt(kind, object, namespace);
    for (Workload written :
        all.size() == 1 ? all : Lists.filter(all, part -> !part.podSets().isEmpty())) {
      Workload workload = PodsToCome.of(written, context);
      Optional<String> gang = kind.equals(Kinds.POD) ? gangOf(object, context) : Optional.empty();
      if (gang.isPresent()) {
        barePods
            .computeIfAbsent(new GangOfPods(namespace, gang.get()), unused -> new ArrayList<>())
            .add(new BarePod(workload, findings, context));
      } else {
        ofWorkloads.add(
            plan(
                workload,
                all.size() == 1
                    ? findings
                    : Lists.filter(findings, finding -> isAbout(finding, workload, all)),
                context));
      }
    }
  }

  /** A finding that lies in no part of an object is about each. */
  private static boolean isAbout(Finding finding, Workload part, List<Workload> all) {
    Predicate<Workload> holds =
        each -> !each.podSets().isEmpty() && finding.field().isWithin(each.spec().path());
    return holds.test(part) || !Lists.any(all, holds);
  }

  public List<WorkloadPlan> plans() {
    return Lists.concat(ofWorkloads, barePods.values().stream().map(Planner::plan).toList());
  }

  private static Optional<String> gangOf(Field pod, Context context) {
    return Level.of(pod)
        .filter(level -> level != Level.EXISTING)
        .flatMap(
            level ->
                context
                    .registry()
                    .membership(pod)
                    .filter(Membership::isBare)
                    .map(member -> member.groupName(level)));
  }

  private static WorkloadPlan plan(Workload workload, List<Finding> findings, Context context) {
    Subject subject = new Subject(workload, Optional.empty(), context);
    List<PlannedGroup> groups =
        Lists.map(
            GangFacts.of(subject).gangs(),
            gang ->
                gang.source() == OperatorGang.Source.PODMUSTER
                    ? own(
                        gang.title(),
                        gang.gang(),
                        minimumOf(gang.gang(), workload),
                        workload,
                        context)
                    : others(gang));
    String part = workload.body().get("name").text();
    return new WorkloadPlan(
        workload.kind().name(),
        workload.namespace(),
        workload.name() + (part.isEmpty() ? "" : " (" + part + ")"),
        Lists.sum(workload.podSets(), PodSet::total),
        kueueQueueOf(workload),
        Lists.filter(groups, group -> group.members() > 0 && group.copies() > 0),
        Outlook.of(workload, Needs.of(subject), findings, context),
        findings);
  }

  private static long minimumOf(Gang gang, Workload workload) {
    OptionalLong quorum = workload.runner().resizing().quorum(workload.body());
    return quorum.isPresent() ? gang.minimum(gang.quorum(quorum.getAsLong())) : gang.minimum();
  }

  /** The pods of the input are all there are, so those that the minimum lacks are missing. */
  private static WorkloadPlan plan(List<BarePod> pods) {
    Workload first = pods.get(0).workload();
    Context context = pods.get(0).context();
    List<PodSet> sets =
        Lists.map(
            pods,
            pod -> {
              Field object = pod.workload().object();
              return PodSet.of(
                      object.label(Keys.ROLE).textOr(Roles.MAIN),
                      object,
                      object,
                      new Count(1, object.path()))
                  .withNumbering(PodSet.Numbering.NONE);
            });
    long minimum =
        sets.stream()
            .mapToLong(set -> StatedSize.of(StatedSize.minimum(set.template())))
            .filter(size -> size > 0)
            .min()
            .orElse(sets.size());
    Gang gang = new Gang("", Lists.map(sets, set -> new Gang.Part(set, 1, 1, 0)));
    Need need =
        Need.of(
                "The gang",
                Need.Tie.GANG,
                Lists.map(sets, set -> new Need.Part(set, minimum >= sets.size() ? 1 : 0, 1)))
            .withMinimum(Math.min(minimum, sets.size()));
    List<Finding> findings =
        pods.stream().flatMap(pod -> pod.findings().stream()).distinct().toList();
    Outlook outlook =
        minimum > sets.size()
            ? new Outlook(
                Outlook.Answer.UNKNOWN,
                "The gang waits for %d pods, and the input holds %d."
                    .formatted(minimum, sets.size()))
            : Outlook.of(first.withPodSets(sets), List.of(need), findings, context);
    String name = context.registry().membership(first.object()).orElseThrow().workload();
    return new WorkloadPlan(
        "Pod",
        first.namespace(),
        name,
        sets.size(),
        kueueQueueOf(first),
        List.of(own("The gang", gang, minimum, first, context)),
        outlook,
        findings);
  }

  private static Optional<String> kueueQueueOf(Workload workload) {
    return Optional.of(Demand.queueOf(workload).text()).filter(name -> !name.isEmpty());
  }

  private static PlannedGroup own(
      String title, Gang gang, long minimum, Workload workload, Context context) {
    PodSet first = gang.parts().get(0).podSet();
    Level level = Level.of(first.template()).orElseThrow();
    Optional<GangScheduler> scheduler = context.providerOf(first.template());
    Optional<PodGroupProvider> provider =
        scheduler.flatMap(
            own ->
                Lists.first(
                    context.registry().all(PodGroupProvider.class),
                    each -> each.scheduler().equals(own)));

    return new PlannedGroup(
        title,
        Optional.of(level),
        scheduler,
        workload.runner().isPerReplica(level) ? first.replicas().value() : 1,
        OptionalLong.of(
            provider
                .map(its -> its.firstMinimum(gang, minimum, context.cluster()))
                .orElse(minimum)),
        gang.minResources(minimum, set -> Capacity.requestsOf(set, workload, context.cluster())),
        provider.flatMap(its -> its.queueOf(gang, workload, context.cluster())),
        roles(gang, minimum, Ranks.runs(gang, workload.runner())));
  }

  private static PlannedGroup others(StatedGang stated) {
    long minimum = stated.minimum().orElse(0);
    return new PlannedGroup(
        stated.title(),
        Optional.empty(),
        stated.system(),
        1,
        stated.minimum(),
        stated.gang().minResources(minimum),
        Optional.empty(),
        Lists.map(
            stated.gang().parts(),
            part ->
                new PlannedGroup.Role(
                    part.podSet().roleLabel(), part.pods(), 0, Optional.empty())));
  }

  private static List<PlannedGroup.Role> roles(
      Gang gang, long minimum, Map<String, Ranks.Run> ranks) {
    List<Long> shares = gang.shares(minimum);
    Map<String, PlannedGroup.Role> roles = new LinkedHashMap<>();
    for (int i = 0; i < shares.size(); i++) {
      Gang.Part part = gang.parts().get(i);
      PodSet set = part.podSet();
      if (part.pods() > 0) {
        roles.merge(
            set.role(),
            new PlannedGroup.Role(
                set.roleLabel(),
                part.pods(),
                shares.get(i),
                Optional.ofNullable(ranks.get(set.role()))),
            (one, other) ->
                new PlannedGroup.Role(
                    one.name(),
                    one.pods() + other.pods(),
                    one.minimum() + other.minimum(),
                    one.ranks()));
      }
    }
    return List.copyOf(roles.values());
  }
}
