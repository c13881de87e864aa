package io.podmuster.rules.gang;

import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Subject;
import io.podmuster.settings.LwsSettings;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.List;
import java.util.Optional;

/** What a workload says about gangs, worked out once for all the rules. */
final class Plan {

  private final Subject subject;
  private final boolean partOfAnother;
  private final List<Member> members;
  private final List<StatedGang> gangs;

  Plan(Subject subject) {
    Workload workload = subject.workload();
    this.subject = subject;
    this.partOfAnother = isPartOfAnother(workload);
    this.members =
        Lists.map(workload.members(), set -> Member.of(set, workload, subject.settings()));
    this.gangs = partOfAnother ? List.of() : new GangReader(subject, members).read();
  }

  /** A pod's group follows from its labels, so a child shows only a share of its parent's gang. */
  private static boolean isPartOfAnother(Workload workload) {
    if (workload.is(Kinds.POD)) {
      return isMemberOfWorkload(workload.object());
    }
    boolean core =
        workload.is(Kinds.JOB) || workload.is(Kinds.DEPLOYMENT) || workload.is(Kinds.STATEFUL_SET);
    Field template = workload.spec().get("template");
    boolean ofFlux =
        template.label("hpa-selector").is(workload.name())
            && template.label("app").is("flux-operator");
    // KubeRay's submitter and Redis cleanup run alone, whatever their templates say of the
    // cluster's gang.
    Field owner = Meta.controller(workload.object());
    boolean ofRay = Kinds.RAY_JOB.describes(owner) || Kinds.RAY_CLUSTER.describes(owner);
    return core && (ofFlux || ofRay || isMemberOfWorkload(template));
  }

  private static boolean isMemberOfWorkload(Field pod) {
    return Membership.of(pod).filter(member -> !member.shape().equals(Kinds.POD)).isPresent();
  }

  boolean isPartOfAnother() {
    return partOfAnother;
  }

  boolean isRuntime() {
    return TrainingRuntime.isRuntime(workload().kind());
  }

  /**
   * Whether the object says how many pods there will be, which neither one pod nor a runtime does.
   */
  boolean showsAllPods() {
    return !workload().is(Kinds.POD) && !isRuntime();
  }

  Optional<GangFlag> flag() {
    return GangFlag.of(workload(), subject.settings());
  }

  /** Advice for a finding at a schedulerName, which is no use where the operator sets the name. */
  String schedulerFix(String usual) {
    return flag()
        .filter(flag -> flag.overwritesScheduler() && flag.scheduler(Field.ABSENT).isPresent())
        .map(
            flag ->
                "%s, so it chooses the scheduler. Remove what that scheduler cannot serve, or ask an administrator."
                    .formatted(flag.declaration()))
        .orElse(usual);
  }

  Subject subject() {
    return subject;
  }

  Workload workload() {
    return subject.workload();
  }

  List<Member> members() {
    return members;
  }

  List<StatedGang> gangs() {
    return gangs;
  }

  List<StatedGang> gangs(StatedGang.Source source) {
    return Lists.filter(gangs, gang -> gang.source() == source);
  }

  /**
   * Whether the LeaderWorkerSet controller gives every replica a Volcano PodGroup, asked or not.
   */
  static boolean isUnderLwsVolcano(Subject subject) {
    return subject.workload().hasShape(Kinds.LEADER_WORKER_SET)
        && subject.settings().lws().provider() == LwsSettings.ControllerProvider.VOLCANO;
  }
}
