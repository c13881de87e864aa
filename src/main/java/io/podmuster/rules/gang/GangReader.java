package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.gang.Gangs;
import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.StatedGang.Source;
import io.podmuster.settings.Provider;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds every group that a workload asks for, and the minimum of each. */
final class GangReader {
  private static final String KAI_MIN_MEMBER = "kai.scheduler/batch-min-member";

  private final Subject subject;
  private final Workload workload;
  private final List<Member> members;
  private final Gangs groups;
  private final List<StatedGang> gangs = new ArrayList<>(0);

  GangReader(Subject subject, List<Member> members) {
    this.subject = subject;
    this.workload = subject.workload();
    this.members = members;
    this.groups = new Gangs(workload);
  }

  List<StatedGang> read() {
    if (members.isEmpty()) {
      return gangs;
    }
    Set<Level> levels = EnumSet.noneOf(Level.class);
    for (Member member : members) {
      if (!member.isOffloaded()) {
        member.level().filter(levels::add).ifPresent(this::readPodmuster);
      }
    }
    readNamed();
    for (Member member : members) {
      for (Mechanism mechanism : member.mechanisms()) {
        readOfOneSet(member, mechanism);
      }
    }
    readTrainer();
    readOperator();
    readKai();
    readLwsVolcano();
    return gangs;
  }

  private void readPodmuster(Level level) {
    for (Gang gang : Gangs.at(level, workload)) {
      Field template = gang.parts().get(0).podSet().template();
      Field stated =
          workload.is(Kinds.POD)
              ? gang.minCount().or(template.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT))
              : gang.minCount();
      Optional<GangSystem> system =
          subject.settings().gang().providerOf(Pods.scheduler(template)).map(GangSystem::of);
      OptionalLong minimum =
          stated.isPresent() || workload.is(Kinds.POD)
              ? stated.numberInText()
              : OptionalLong.of(gang.minimum());
      gangs.add(
          new StatedGang(
              Source.PODMUSTER,
              system,
              gang,
              minimum,
              stated.or(template.label(Keys.GANG)),
              stated.isPresent(),
              Field.ABSENT));
    }
  }

  private void readNamed() {
    record Name(GangSystem system, String text) {}
    Map<Name, List<PodSet>> setsByName = new LinkedHashMap<>();
    for (Member member : members) {
      for (Mechanism each : member.mechanisms()) {
        if (each.type() == Mechanism.Type.MARKER && !member.isGroupedByPodmuster()) {
          setsByName
              .computeIfAbsent(
                  new Name(each.system().orElseThrow(), each.at().text()),
                  unused -> new ArrayList<>())
              .add(member.set());
        }
      }
    }
    setsByName.forEach(
        (name, sets) -> {
          GangSystem system = name.system();
          Field template = sets.get(sets.size() - 1).template();
          Field podGroup =
              system
                  .podGroupKind()
                  .flatMap(kind -> subject.lookup(kind, name.text()).found())
                  .orElse(Field.ABSENT);
          gangs.add(
              new StatedGang(
                  Source.NAMED,
                  Optional.of(system),
                  groups.of(sets, false),
                  minimumOf(system, podGroup, template),
                  system.marker(template),
                  true,
                  podGroup));
        });
  }

  private static OptionalLong minimumOf(GangSystem system, Field podGroup, Field template) {
    if (podGroup.isAbsent()) {
      return system == GangSystem.KOORDINATOR
          ? GangSystem.koordinatorMinimum(template).numberInText()
          : OptionalLong.empty();
    }
    return OptionalLong.of(
        GroupLink.minimum(
                system == GangSystem.NATIVE ? Provider.KUBERNETES : Provider.VOLCANO, podGroup)
            .numberOr(0));
  }

  /**
   * The groups that belong to one Job, ReplicaSet or StatefulSet. A group that the template names
   * wins over them.
   */
  private void readOfOneSet(Member member, Mechanism mechanism) {
    PodSet set = member.set();
    if (member.isGroupedByPodmuster() || mechanism.system().flatMap(member::marker).isPresent()) {
      return;
    }
    Field ofJob = set.job().get("scheduling");
    if (mechanism.at().path().equals(ofJob.path()) && mechanism.asksForGang()) {
      Field gang = ofJob.get("schedulingPolicy", "gang");
      Field stated = gang.get("minCount");
      long minimum = stated.numberOr(Math.max(1, set.job().get("parallelism").numberOr(1)));
      add(
          Source.JOB,
          GangSystem.NATIVE,
          groups.of(List.of(set), true),
          minimum,
          stated.or(gang),
          stated.isPresent());
    } else if (mechanism.type() == Mechanism.Type.ANNOTATION
        && member.scheduler().orElse(GangSystem.VOLCANO) == GangSystem.VOLCANO) {
      mechanism
          .at()
          .numberInText()
          .ifPresent(
              minimum ->
                  add(
                      Source.ANNOTATION,
                      GangSystem.VOLCANO,
                      groups.of(List.of(set), true),
                      minimum,
                      mechanism.at(),
                      true));
    }
  }

  private void readTrainer() {
    Field policy =
        TrainingRuntime.of(workload).map(TrainingRuntime::podGroupPolicy).orElse(Field.ABSENT);
    boolean volcano = policy.get("volcano").isPresent();
    if (volcano || policy.get("coscheduling").isPresent()) {
      Gang all = whole(false);
      add(
          Source.TRAINER,
          volcano ? GangSystem.VOLCANO : GangSystem.COSCHEDULING,
          all,
          all.size(),
          policy,
          false);
    }
  }

  private void readOperator() {
    Field policy = workload.spec().get("runPolicy", "schedulingPolicy");
    GangFlag flag = GangFlag.of(workload, subject.settings()).orElse(null);
    if (flag != null
        && !workload.hasShape(Kinds.RAY_CLUSTER)
        && (flag.isDeclared() ? flag.group().isPresent() : policy.isPresent())) {
      Gang all = whole(false);
      Field stated = policy.get("minAvailable");
      add(
          Source.OPERATOR,
          members
              .get(0)
              .scheduler()
              .filter(GangSystem.YUNIKORN::equals)
              .or(flag::group)
              .orElse(null),
          all,
          stated.numberOr(all.size()),
          stated.or(policy),
          stated.isPresent());
    }
  }

  private void readKai() {
    Field stated = workload.body().annotation(KAI_MIN_MEMBER);
    if (stated.numberInText().isPresent()
        && (workload.is(Kinds.JOB) || workload.is(Kinds.JOB_SET))
        && members.get(0).scheduler().orElse(GangSystem.KAI) == GangSystem.KAI) {
      add(
          Source.ANNOTATION,
          GangSystem.KAI,
          whole(false),
          stated.numberInText().getAsLong(),
          stated,
          true);
    }
  }

  /**
   * Without the setting, a Volcano queue on the set and Volcano as its scheduler suggest the
   * provider.
   */
  private void readLwsVolcano() {
    if (!workload.hasShape(Kinds.LEADER_WORKER_SET)
        || members.get(0).scheduler().orElse(null) != GangSystem.VOLCANO) {
      return;
    }
    Field queue = workload.body().annotation(GroupLink.VOLCANO_QUEUE_ANNOTATION);
    boolean suggested = queue.isPresent() && gangs.isEmpty();
    if ((Plan.isUnderLwsVolcano(subject) || suggested)
        && workload.spec().get("scheduling").isAbsent()) {
      Gang replica = whole(true);
      long minimum = workload.spec().get("startupPolicy").is("LeaderReady") ? 1 : replica.size();
      add(
          Source.LWS_VOLCANO,
          GangSystem.VOLCANO,
          replica,
          minimum,
          members.get(0).schedulerName(),
          false);
    }
  }

  private Gang whole(boolean perReplica) {
    return groups.of(workload.members(), perReplica);
  }

  private void add(
      Source source,
      @Nullable GangSystem system,
      Gang gang,
      long minimum,
      Field at,
      boolean explicit) {
    gangs.add(
        new StatedGang(
            source,
            Optional.ofNullable(system),
            gang,
            OptionalLong.of(minimum),
            at,
            explicit,
            Field.ABSENT));
  }
}
