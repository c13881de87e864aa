package io.podmuster.stamp;

import java.util.Set;

/** One step of mutation. It fills in only what is missing, so a second pass changes nothing. */
@FunctionalInterface
public interface Mutator {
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
