package io.podmuster.admission;

import io.podmuster.judge.DefaultGang;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.Level;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import io.podmuster.stamp.PodPaths;
import java.util.Optional;

/**
 * Writes the namespace's default level into a new workload's templates, and puts it back when an
 * update drops it.
 */
record DefaultGangStamp(@Override Kind kind) implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    Workload workload =
        mutation.context().adapt(kind, mutation.object(), mutation.namespace()).get(0);
    // An update from the user's own file lacks the labels, and would roll the pods out of their
    // gangs or be refused.
    Optional<Level> level =
        mutation.isCreate()
            ? DefaultGang.levelOf(workload, mutation.context())
            : Level.named(mutation.old().label(Keys.DEFAULT_GANG));
    if (level.isEmpty() || (!mutation.isCreate() && saysOtherwise(workload, level.get()))) {
      return;
    }
    mutation.patch().set(PodPaths.label(Keys.DEFAULT_GANG), level.get().toString());
    for (PodSet set : workload.members()) {
      if (set.template().isPresent()) {
        mutation.patch().fill(set.template().label(Keys.GANG).path(), level.get().toString());
      }
    }
  }

  /** The user has taken over. */
  private static boolean saysOtherwise(Workload workload, Level level) {
    return Lists.any(
        workload.members(),
        set ->
            set.template().label(Keys.GANG).isPresent()
                && !set.template().label(Keys.GANG).is(level.toString()));
  }
}
