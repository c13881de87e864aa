package io.podmuster.gate;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Registry;
import java.util.List;
import java.util.stream.Stream;

/** What a decision reads beside pods and PodGroups: their owners, and what those ask for. */
record DecisionInputs(List<Kind> kinds) {
  static DecisionInputs of(Registry registry) {
    Stream<Kind> parents =
        registry.schedulers().providers().stream()
            .flatMap(provider -> provider.parent().stream())
            .map(GangScheduler.Parent::kind);
    return new DecisionInputs(
        Stream.of(registry.owners().stream(), parents, Stream.of(Kinds.NAMESPACE))
            .flatMap(kinds -> kinds)
            .toList());
  }
}
