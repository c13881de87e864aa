package io.podmuster.model;

import io.podmuster.json.Field;
import java.util.Optional;

/** The ways in which a scheduler's groups can fail without an error. Most schedulers have none. */
public interface Pitfalls {
  Pitfalls NONE = new Pitfalls() {};

  /**
   * A pod's field that holds the group's name, and that an API server may drop for good.
   *
   * @param when a sentence that says when that happens
   * @param outcome a clause that says what becomes of held pods
   */
  record DroppedField(String name, String when, String outcome, String fix) {}

  /**
   * Why a PodGroup starts its pods one by one.
   *
   * @param because a clause such as "whose policy is basic"
   */
  record NoGang(String because, String fix) {}

  default Optional<DroppedField> droppedField() {
    return Optional.empty();
  }

  default Optional<NoGang> noGang(Field podGroup) {
    return Optional.empty();
  }

  /** Whether a PodGroup of this API version keeps the minimum that it was made with. */
  default boolean fixesMinimum(String version) {
    return false;
  }

  /**
   * The finalizer that keeps a deleted PodGroup while pods name it, so that held pods would wait on
   * themselves.
   */
  default Optional<String> protection() {
    return Optional.empty();
  }

  /** Whether one gated pod holds back its whole group, in this API version. */
  default boolean waitsForGatedPods(String version) {
    return false;
  }

  /** What it means when a pod no longer names the group that admission gave it. */
  default Optional<NoGang> overwriting() {
    return Optional.empty();
  }
}
