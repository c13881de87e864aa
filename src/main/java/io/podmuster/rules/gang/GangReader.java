package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Gangs;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.PodSet;
import io.podmuster.model.StatedSize;
import io.podmuster.model.Workload;
import io.podmuster.rules.Subject;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Finds every group that a workload asks for, and the minimum of each. */
final class GangReader {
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
      member.requests().forEach(request -> readOfOneSet(member, request));
    }
    workload.operatorGroups().gangs().forEach(this::readOfOperator);
    subject.registry().schedulers().all().forEach(this::readOfScheduler);
    return gangs;
  }

  private void readPodmuster(Level level) {
    for (Gang gang : Gangs.at(level, workload)) {
      Field template = gang.parts().get(0).podSet().template();
      Field stated = workload.is(Kinds.POD) ? StatedSize.minimum(template) : gang.minCount();
      OptionalLong minimum =
          stated.isPresent() || workload.is(Kinds.POD)
              ? stated.numberInText()
              : OptionalLong.of(gang.minimum());
      gangs.add(
          new StatedGang(
              Source.PODMUSTER,
              titleOf(gang),
              subject.context().providerOf(template),
              gang,
              minimum,
              stated.or(template.label(Keys.GANG)),
              stated.isPresent(),
              Field.ABSENT));
    }
  }

  private void readNamed() {
    record Name(GangScheduler system, String text) {}
    Map<Name, List<PodSet>> setsByName = new LinkedHashMap<>();
    for (Member member : members) {
      for (GroupRequest each : member.requests()) {
        if (each.type() == GroupRequest.Type.MARKER && !member.isGroupedByPodmuster()) {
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
          GangScheduler system = name.system();
          Field template = sets.get(sets.size() - 1).template();
          Field podGroup =
              system
                  .podGroupKind()
                  .flatMap(kind -> subject.lookup(kind, name.text()).found())
                  .orElse(Field.ABSENT);
          OptionalLong minimum =
              podGroup.isPresent()
                  ? OptionalLong.of(system.minimumOf(podGroup).numberOr(0))
                  : system.minimumOnPod(template).numberInText();
          gangs.add(
              new StatedGang(
                  Source.NAMED,
                  "PodGroup \"" + name.text() + "\"",
                  Optional.of(system),
                  groups.of(sets, false),
                  minimum,
                  system.groupNameOn(template),
                  true,
                  podGroup));
        });
  }

  /**
   * The groups that belong to one Job, ReplicaSet or StatefulSet. A group that the template names
   * wins over them.
   */
  private void readOfOneSet(Member member, GroupRequest request) {
    GroupRequest.Minimum minimum = request.minimum().orElse(null);
    if (minimum == null
        || member.isGroupedByPodmuster()
        || request.system().flatMap(member::marker).isPresent()) {
      return;
    }
    boolean byScheduler = request.type() == GroupRequest.Type.ANNOTATION;
    if (!byScheduler || request.system().filter(member::mayRunOn).isPresent()) {
      Gang gang = groups.of(List.of(member.set()), true);
      gangs.add(
          new StatedGang(
              byScheduler ? Source.ANNOTATION : Source.JOB,
              titleOf(gang),
              request.system(),
              gang,
              OptionalLong.of(minimum.pods()),
              minimum.at(),
              minimum.explicit(),
              Field.ABSENT));
    }
  }

  private void readOfOperator(OperatorGang made) {
    Optional<GangScheduler> scheduler = members.get(0).scheduler();
    boolean unasked = made.source() == Source.CONFIGURED || made.source() == Source.SUPPOSED;
    if ((unasked && !scheduler.equals(made.system()))
        || (made.source() == Source.SUPPOSED && !gangs.isEmpty())) {
      return;
    }
    // A scheduler with placeholders takes the operator's policy for its own.
    Optional<GangScheduler> system =
        scheduler
            .filter(
                own ->
                    made.source() == Source.OPERATOR && own.has(GangScheduler.Feature.PLACEHOLDERS))
            .or(made::system);
    Gang gang = groups.of(workload.members(), made.perReplica());
    gangs.add(
        new StatedGang(
            made.source(),
            made.title(),
            system,
            gang,
            OptionalLong.of(made.minimum().orElse(gang.size())),
            made.at(),
            made.explicit(),
            Field.ABSENT));
  }

  private void readOfScheduler(GangScheduler system) {
    Field stated = system.minimumOn(workload);
    if (stated.isPresent()
        && stated.numberInText().isPresent()
        && members.get(0).mayRunOn(system)) {
      Gang gang = groups.of(workload.members(), false);
      gangs.add(
          new StatedGang(
              Source.ANNOTATION,
              titleOf(gang),
              Optional.of(system),
              gang,
              stated.numberInText(),
              stated,
              true,
              Field.ABSENT));
    }
  }

  private static String titleOf(Gang gang) {
    return gang.role().isEmpty() ? "The gang" : "The gang of " + gang.role();
  }
}
