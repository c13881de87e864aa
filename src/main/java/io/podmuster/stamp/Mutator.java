package io.podmuster.stamp;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Contribution;
import java.util.Set;

/** One step of mutation. It fills in only what is missing, so a second pass changes nothing. */
public interface Mutator extends Contribution {
  /** The kind whose objects it changes. */
  default Kind kind() {
    return Kinds.POD;
  }

  /** Whether it writes what a pod's group is derived from, and so runs before every other step. */
  default boolean precedesGroup() {
    return false;
  }

  /** Whether it changes updates too, which the webhook must then be sent. */
  default boolean changesUpdates() {
    return false;
  }

  /** Changes the object through the patch, or throws {@link Refusal} if the object cannot work. */
  void mutate(Mutation mutation);

  /**
   * The rules whose cause this step removes. Validation comes too late for them, so mutation
   * reports them.
   */
  default Set<String> hides() {
    return Set.of();
  }
}
