package io.podmuster.stamp;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.Context;
import io.podmuster.model.Level;
import io.podmuster.rules.gang.GivenGroup;
import java.util.Optional;

/** Why a new pod is not held for a PodGroup. */
public enum StampSkip {
  OFFLOADED("it is offloaded, and so gets a remote job in place of a PodGroup"),
  HELPER("it is a helper of its workload, and runs alone"),
  NOT_ASKED("it asks for no gang in the label " + Keys.GANG),
  OTHER_SCHEDULER("its scheduler makes its group");

  private final String clause;

  StampSkip(String clause) {
    this.clause = clause;
  }

  /** Empty for a pod that is held, or refused. */
  public static Optional<StampSkip> of(Field pod, Context context) {
    if (pod.label(Keys.OFFLOAD).isPresent()) {
      return Optional.of(OFFLOADED);
    }
    if (context.registry().isHelper(pod)) {
      return Optional.of(HELPER);
    }
    if (GivenGroup.byController(pod, context.registry()).isPresent()) {
      return Optional.empty();
    }
    if (!Level.isAskedBy(pod)) {
      return Optional.of(NOT_ASKED);
    }
    return Level.of(pod)
        .flatMap(level -> GivenGroup.of(pod, level, context))
        .filter(given -> given.provider().isEmpty())
        .map(given -> OTHER_SCHEDULER);
  }

  @Override
  public String toString() {
    return clause;
  }
}
