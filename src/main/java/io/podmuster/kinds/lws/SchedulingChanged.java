package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kinds.lws.Scheduling.Group;
import io.podmuster.kube.Meta;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

final class SchedulingChanged extends Rule {
  private static final String RECREATE =
      "Undo the change, or delete the LeaderWorkerSet and create it again.";

  SchedulingChanged() {
    super(
        "lws.scheduling-changed",
        Severity.DENY,
        "An update changes what the PodGroups of spec.scheduling were made from. They are immutable, so LeaderWorkerSet stops scaling and rolling out.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Workload previous = subject.previous().orElse(null);
    // A DisaggregatedSet answers a change with a new LeaderWorkerSet.
    if (previous == null || !workload.is(Lws.LEADER_WORKER_SET)) {
      return;
    }
    Field field = workload.spec().get("scheduling");
    if (field.isPresent() != previous.spec().get("scheduling").isPresent()) {
      report.add(
          field,
          "Scheduling cannot be %s once the LeaderWorkerSet exists."
              .formatted(field.isPresent() ? "added" : "removed"),
          RECREATE);
      return;
    }
    Scheduling now = Scheduling.unambiguous(workload).orElse(null);
    Scheduling was = Scheduling.unambiguous(previous).orElse(null);
    if (now == null || was == null) {
      return;
    }
    if (!now.level().equals(was.level())) {
      report.add(
          field,
          "The scheduling level cannot change from %s to %s.".formatted(was.level(), now.level()),
          RECREATE);
      return;
    }
    for (int i = 0; i < now.groups().size(); i++) {
      compare(now.groups().get(i), was.groups().get(i), report);
    }
    comparePriority(workload, previous, report);
    compareDelegation(workload.object(), previous.object(), report);
  }

  private static void compare(Group now, Group was, Report report) {
    Map<String, Function<Group, Object>> meanings = new LinkedHashMap<>();
    meanings.put(Scheduling.POLICY, Group::isGang);
    meanings.put(
        Scheduling.CONSTRAINTS, group -> group.topology().stream().map(Field::node).toList());
    meanings.put(
        Scheduling.DISRUPTION,
        group -> group.field().get(Scheduling.DISRUPTION, "all").isPresent());
    meanings.put(
        "resourceClaims",
        group ->
            group.field().get("resourceClaims").items().stream()
                .map(InvalidScheduling::identity)
                .collect(Collectors.toSet()));
    meanings.forEach(
        (name, meaning) -> {
          if (!meaning.apply(now).equals(meaning.apply(was))) {
            report.add(
                now.field().get(name),
                "The %s PodGroups already exist and their %s cannot change, so LeaderWorkerSet would stop scaling and rolling out."
                    .formatted(now.name(), name),
                RECREATE);
          }
        });
  }

  private static void comparePriority(Workload workload, Workload previous, Report report) {
    Set<String> now = priorityClasses(workload);
    Set<String> was = priorityClasses(previous);
    if (now.size() == 1 && was.size() == 1 && !now.equals(was)) {
      report.add(
          workload.spec().get("leaderWorkerTemplate"),
          "The priority class cannot change from \"%s\" to \"%s\": the PodGroups keep the old one."
              .formatted(was.iterator().next(), now.iterator().next()),
          RECREATE);
    }
  }

  private static Set<String> priorityClasses(Workload workload) {
    return workload.templates().stream()
        .map(template -> template.get("spec", "priorityClassName").text())
        .collect(Collectors.toSet());
  }

  private static void compareDelegation(Field object, Field old, Report report) {
    String refused =
        "; newer LeaderWorkerSet releases refuse this, and older ones stop at the PodGroups that exist.";
    for (String key : List.of(BadDelegation.TEMPLATE, BadDelegation.PARENT)) {
      if (!object.annotation(key).node().equals(old.annotation(key).node())) {
        report.addDoubtful(
            object.annotation(key),
            "The update changes whose Workload the PodGroups are made from" + refused,
            RECREATE);
      }
    }
    Field owner = Meta.controller(object);
    if (old.annotation(BadDelegation.TEMPLATE).isPresent()
        && owner.isPresent()
        && !owner.get("uid").node().equals(Meta.controller(old).get("uid").node())) {
      report.addDoubtful(
          object.get("metadata", "ownerReferences"),
          "The update gives a delegated LeaderWorkerSet another controller" + refused,
          RECREATE);
    }
  }
}
