package io.podmuster.interop;

import io.podmuster.kube.Lists;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One row of the table. With a control, it is played again without the gang label. */
record Scenario(
    String name, List<Provider> schedulers, boolean hasControl, Setup setup, Consumer<Lane> steps) {
  /** One cell of the table. */
  record Run(Scenario scenario, Provider scheduler, boolean labelled) {
    String column() {
      return scheduler + (labelled ? "" : "/control");
    }

    String id() {
      return scenario.name() + "/" + column();
    }
  }

  /** What only a gang can do, so that a control would fail. */
  static Scenario whole(String name, Consumer<Lane> steps) {
    return new Scenario(name, Site.SCHEDULERS, false, Setup.STOCK, steps);
  }

  /** What must go as well with the label as without it. */
  static Scenario noHarm(String name, Consumer<Lane> steps) {
    return new Scenario(name, Site.SCHEDULERS, true, Setup.STOCK, steps);
  }

  Scenario on(Provider scheduler) {
    return new Scenario(name, List.of(scheduler), hasControl, setup, steps);
  }

  Scenario notOn(Provider scheduler) {
    return new Scenario(
        name, Lists.filter(schedulers, each -> each != scheduler), hasControl, setup, steps);
  }

  Scenario with(Setup other) {
    return new Scenario(name, schedulers, hasControl, other, steps);
  }

  Stream<Run> runs() {
    return (hasControl ? Stream.of(true, false) : Stream.of(true))
        .flatMap(
            labelled ->
                schedulers.stream()
                    // KAI makes gangs of unlabelled workloads too, so they would be no control.
                    .filter(scheduler -> labelled || scheduler != Provider.KAI)
                    .map(scheduler -> new Run(this, scheduler, labelled)));
  }
}
