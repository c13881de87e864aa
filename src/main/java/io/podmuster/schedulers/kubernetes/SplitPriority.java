package io.podmuster.schedulers.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

final class SplitPriority extends GangRule {
  private static final String PREEMPTS = "PreemptLowerPriority";

  /**
   * @param value empty while the class cannot be read
   * @param preemption empty likewise
   * @param settled false where it follows the cluster's default class, which can change before the
   *     pods are made
   */
  private record Priority(
      String className, OptionalLong value, String preemption, boolean settled) {
    boolean differsInValue(Priority other) {
      return value.isPresent() && other.value.isPresent() && !value.equals(other.value);
    }

    boolean differsInPreemption(Priority other) {
      return !preemption.isEmpty()
          && !other.preemption.isEmpty()
          && !preemption.equals(other.preemption);
    }

    boolean mayDiffer(Priority other) {
      return !className.equals(other.className) && (value.isEmpty() || other.value.isEmpty());
    }

    String describe() {
      String name =
          className.isEmpty() ? "no priority class" : "priority class \"" + className + "\"";
      return value.isEmpty() ? name : name + " (" + value.getAsLong() + ")";
    }
  }

  SplitPriority() {
    super(
        "gang.split-priority",
        Severity.DENY,
        "The members of a native PodGroup differ in priority or preemption policy, from each other or from the group, which Kubernetes 1.37 then never schedules. Only a warning while the values or the version are unknown, or a value is the cluster's default.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    Subject subject = plan.subject();
    for (StatedGang gang : plan.gangs()) {
      if (!gang.isOf(Native.SCHEDULER)) {
        continue;
      }
      List<PodSet> sets = gang.sets().stream().filter(set -> set.count().value() > 0).toList();
      String version = version(gang, subject);
      boolean enforced = version.equals("v1beta1") || version.equals("v1alpha3");
      Field group = gang.podGroup().get("spec");
      // Before 1.37 a group has a priority only behind a feature gate.
      boolean groupDecides =
          group.isPresent() && (enforced || group.get("priorityClassName").isPresent());
      for (PodSet set : sets) {
        Field reference = groupDecides ? group : sets.get(0).spec();
        if (!says(set.spec()).equals(says(reference))) {
          compare(
              set,
              resolve(set.spec(), subject),
              groupDecides ? gang.title() : "Role " + sets.get(0).role(),
              resolve(reference, subject),
              // A group that is being deleted may come back with another priority.
              report.doubtfulUnless(enforced && !Meta.isTerminating(gang.podGroup())));
        }
      }
    }
  }

  private static void compare(
      PodSet set, Priority own, String other, Priority theirs, Report report) {
    Field at = set.spec().get("priorityClassName");
    String outcome =
        " From Kubernetes 1.37 a group is scheduled only if it and all its pods agree.";
    String fix = "Give the group and all its templates the same priorityClassName.";
    boolean settled = own.settled() && theirs.settled();
    if (own.differsInValue(theirs) || own.mayDiffer(theirs)) {
      report
          .doubtfulUnless(settled && own.differsInValue(theirs))
          .add(
              at,
              "%s has %s, but role %s has %s."
                      .formatted(other, theirs.describe(), set.role(), own.describe())
                  + outcome,
              fix);
    } else if (own.differsInPreemption(theirs)) {
      report
          .doubtfulUnless(settled)
          .add(
              set.spec().get("preemptionPolicy").or(at),
              "%s has preemption policy %s, but role %s has %s."
                      .formatted(other, theirs.preemption(), set.role(), own.preemption())
                  + outcome,
              fix);
    }
  }

  private static List<JsonNode> says(Field spec) {
    return Stream.of("priorityClassName", "priority", "preemptionPolicy")
        .map(name -> spec.get(name).node())
        .toList();
  }

  private static String version(StatedGang gang, Subject subject) {
    String apiVersion = gang.podGroup().get("apiVersion").text();
    return subject
        .cluster()
        .servedVersion(Native.POD_GROUP)
        .orElse(apiVersion.substring(apiVersion.indexOf('/') + 1));
  }

  private static Priority resolve(Field spec, Subject subject) {
    String name = spec.get("priorityClassName").text();
    Optional<Field> priorityClass =
        name.isEmpty()
            ? subject
                .cluster()
                .list(Kinds.PRIORITY_CLASS, "")
                .map(
                    all ->
                        all.stream()
                            .filter(each -> each.get("globalDefault").isTrue())
                            .findFirst()
                            .orElse(Field.ABSENT))
            : subject.lookup(Kinds.PRIORITY_CLASS, name).found();
    OptionalLong ofClass =
        priorityClass
            .map(found -> OptionalLong.of(found.get("value").numberOr(0)))
            .orElseGet(OptionalLong::empty);
    // A group shows a preemption policy only where the cluster supports one.
    boolean isGroup = spec.get("schedulingPolicy").isPresent();
    String preemption =
        priorityClass
            .filter(found -> !isGroup)
            .map(found -> found.get("preemptionPolicy").textOr(PREEMPTS))
            .orElse("");
    return new Priority(
        name,
        spec.get("priority").isPresent() ? spec.get("priority").number() : ofClass,
        spec.get("preemptionPolicy").textOr(preemption),
        !name.isEmpty() || spec.get("priority").isPresent());
  }
}
