package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import java.util.Set;

/**
 * How a kind takes its pods from a runtime, which is another object, and changes them.
 *
 * @param lookUp finds the runtime that an object names
 * @param readFrom the kinds in which runtimes, and copies of them, are kept
 * @param overrides the part of the object whose values replace the runtime's
 * @param patches the part that is merged into the runtime's
 */
public record RuntimeUse(
    Finder lookUp, Set<Kind> readFrom, FieldPath overrides, FieldPath patches) {
  @FunctionalInterface
  public interface Finder {
    Lookup find(Field object, String namespace, ClusterView cluster);
  }
}
