package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang.Source;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.StartOrder;
import io.podmuster.rules.Accelerators;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class LauncherOutside extends GangRule {
  LauncherOutside() {
    super(
        "gang.launcher-outside",
        Severity.WARN,
        "A launcher or master asks for accelerators and does not start in one gang with the workers, so one side can hold its accelerators while the other finds no room.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    List<StatedGang> gangs = plan.gangs(Source.PODMUSTER);
    PodSet launcher = gangs.isEmpty() ? null : Launchers.withAccelerators(plan).orElse(null);
    if (launcher == null) {
      return;
    }
    Stages stages = Stages.of(plan);
    // A pod that only waits for a service without accelerators is no launcher.
    boolean isNamed = Roles.launches(launcher.role());
    // A role that has ended before the launcher starts, or starts after its end, is no worker.
    List<PodSet> workers =
        gangs.stream()
            .flatMap(gang -> gang.sets().stream())
            .filter(set -> !set.role().equals(launcher.role()) && set.total() > 0)
            .filter(set -> isNamed || Accelerators.of(set.template(), plan.subject()).isPresent())
            .filter(set -> !stages.endsBefore(set, launcher) && !stages.endsBefore(launcher, set))
            .toList();
    Optional<StartOrder> order =
        Stream.concat(Stream.of(launcher), workers.stream())
            .flatMap(set -> set.order().filter(StartOrder::waitsForRunningPods).stream())
            .findFirst();

    boolean together =
        Lists.any(
            gangs,
            gang ->
                gang.sets().size() > 1
                    && Lists.any(gang.sets(), set -> set.role().equals(launcher.role())));
    if (workers.isEmpty() || (together && order.isEmpty())) {
      return;
    }
    Field label = launcher.template().label(Keys.GANG);
    String reason =
        order
            .map(StartOrder::because)
            .orElse(
                !Level.isAskedBy(launcher.template())
                    ? "it has no gang label"
                    : "at level " + label.text() + " it has a gang of its own");
    String oneGang = "set %s to \"workload\" on every template".formatted(Keys.GANG);
    report.add(
        order.map(StartOrder::at).orElse(label.path()),
        "Role %s asks for %s but does not start together with the workers: %s. One side may take its accelerators and then wait without end for the other to find room."
            .formatted(
                launcher.role(),
                Accelerators.of(launcher.template(), plan.subject()).orElseThrow(),
                reason),
        order.isEmpty()
            ? "To start them as one gang, " + oneGang + "."
            : "%s%s, and let the pods retry until their peers answer. Or give %s no accelerators."
                .formatted(
                    Lists.any(workers, stages::followsAnEnd)
                        ? "Let "
                            + launcher.role()
                            + " and the workers depend only on the same completed jobs"
                        : "Remove this start order",
                    together ? "" : ", " + oneGang,
                    launcher.role()));
  }
}
