package io.podmuster.stamp;

/** One step of mutation. It fills in only what is missing, so a second pass changes nothing. */
@FunctionalInterface
public interface Mutator {
  /** Changes the object through the patch, or throws {@link Refusal} if the object cannot work. */
  void mutate(Mutation mutation);
}
