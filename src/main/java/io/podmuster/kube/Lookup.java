package io.podmuster.kube;

import io.podmuster.json.Field;
import java.util.Optional;

/** What is known of one object. "Not there" and "cannot tell" are different answers. */
public sealed interface Lookup {
  record Found(Field object) implements Lookup {}

  record Absent() implements Lookup {}

  record Unknown(String why) implements Lookup {}

  default Optional<Field> found() {
    return this instanceof Found hit ? Optional.of(hit.object()) : Optional.empty();
  }

  default boolean isAbsent() {
    return this instanceof Absent;
  }
}
