package io.podmuster.cluster;

import io.podmuster.kube.Kind;

/**
 * Which objects of a kind to list or watch. An empty string selects everything.
 *
 * @param labels a label selector, such as {@code podmuster.io/group}
 * @param fields a field selector, such as {@code metadata.name=podmuster}
 */
public record Selection(Kind kind, String namespace, String labels, String fields) {
  public static Selection of(Kind kind) {
    return new Selection(kind, "", "", "");
  }

  public Selection in(String newNamespace) {
    return new Selection(kind, newNamespace, labels, fields);
  }

  public Selection withLabels(String selector) {
    return new Selection(kind, namespace, selector, fields);
  }

  public Selection withFields(String selector) {
    return new Selection(kind, namespace, labels, selector);
  }

  /** One object. RBAC that is limited by {@code resourceNames} allows such a list and watch. */
  public Selection named(String name) {
    return withFields("metadata.name=" + name);
  }
}
