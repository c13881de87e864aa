package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.GangFlag;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Integration;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.rules.Subject;
import java.util.List;
import java.util.Optional;

/** What a workload says about gangs, worked out once for all the rules. */
public final class GangFacts {

  private final Subject subject;
  private final boolean partOfAnother;
  private final List<Member> members;
  private final List<StatedGang> gangs;

  GangFacts(Subject subject) {
    Workload workload = subject.workload();
    this.subject = subject;
    this.partOfAnother = isPartOfAnother(workload, subject.registry());
    this.members =
        Lists.map(workload.members(), set -> Member.of(set, workload, subject.context()));
    this.gangs = partOfAnother ? List.of() : new GangReader(subject, members).read();
  }

  public static GangFacts of(Subject subject) {
    return subject.derive(GangFacts.class, GangFacts::new);
  }

  /** A pod's group follows from its labels, so a child shows only a share of its parent's gang. */
  private static boolean isPartOfAnother(Workload workload, Registry registry) {
    Field object = workload.object();
    if (workload.is(Kinds.POD)) {
      return isMemberOfWorkload(object, registry);
    }
    return workload.definition().has(Trait.KUBERNETES_OWN)
        && workload.is(workload.shape())
        && (Lists.any(registry.all(Integration.Parts.class), parts -> parts.objects().test(object))
            || isMemberOfWorkload(workload.spec().get("template"), registry));
  }

  private static boolean isMemberOfWorkload(Field pod, Registry registry) {
    return registry.membership(pod).filter(member -> !member.isBare()).isPresent();
  }

  public boolean isPartOfAnother() {
    return partOfAnother;
  }

  boolean isRuntime() {
    return workload().isRuntime();
  }

  /**
   * Whether the object says how many pods there will be, which neither one pod nor a runtime does.
   */
  public boolean showsAllPods() {
    return !workload().is(Kinds.POD) && !isRuntime();
  }

  public Optional<GangFlag> flag() {
    return workload().operatorGroups().flag();
  }

  /** Advice for a finding at a schedulerName, which is no use where the operator sets the name. */
  String schedulerFix(String usual) {
    return flag()
        .filter(flag -> flag.overwritesScheduler() && flag.scheduler().isPresent())
        .map(
            flag ->
                "%s, so it chooses the scheduler. Remove what that scheduler cannot serve, or ask an administrator."
                    .formatted(flag.declaration()))
        .orElse(usual);
  }

  public Subject subject() {
    return subject;
  }

  public Workload workload() {
    return subject.workload();
  }

  public List<Member> members() {
    return members;
  }

  public List<StatedGang> gangs() {
    return gangs;
  }

  public List<StatedGang> gangs(OperatorGang.Source source) {
    return Lists.filter(gangs, gang -> gang.source() == source);
  }

  /**
   * Whether the request is to a controller that makes its groups under any scheduler, and has rules
   * of its own about that.
   */
  boolean isOfOwnController(GroupRequest request) {
    return request.type() == GroupRequest.Type.CONTROLLER
        && workload().runner().ownGroups().isPresent();
  }

  /** Whether the gang's PodGroup keeps the minimum that it is made with. */
  public boolean hasFixedMinimum(StatedGang gang) {
    return gang.system()
        .filter(
            system ->
                system
                    .podGroupKind()
                    .flatMap(subject.cluster()::servedVersion)
                    .filter(system.pitfalls()::fixesMinimum)
                    .isPresent())
        .isPresent();
  }
}
