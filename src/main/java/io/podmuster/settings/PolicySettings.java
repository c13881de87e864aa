package io.podmuster.settings;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * How findings are enforced. Wherever a rule id is expected, {@code family.*} and {@code *} serve
 * too.
 *
 * @param warnOnly caps every finding at a warning, for a safe first install
 * @param exemptable the rules from which a workload may exempt itself, giving a reason
 * @param namespaces what differs in some namespaces; of several entries that match, the later wins
 * @param trustedControllers the users whose children of a judged workload are not judged again; a
 *     final {@code *} matches any rest
 * @param extraTrustedControllers more such users, so that the default list need not be retyped
 */
public record PolicySettings(
    boolean warnOnly,
    List<String> exemptable,
    List<NamespacePolicy> namespaces,
    List<String> trustedControllers,
    List<String> extraTrustedControllers) {
  private static final String ACCOUNT = "system:serviceaccount:";

  static final PolicySettings DEFAULTS =
      new PolicySettings(
          false,
          List.of(),
          List.of(),
          List.of(
              "system:kube-controller-manager",
              ACCOUNT + "kube-system:*",
              ACCOUNT + "lws-system:*",
              ACCOUNT + "jobset-system:*",
              ACCOUNT + "kubeflow-system:*",
              ACCOUNT + "kueue-system:*",
              ACCOUNT + "ray-system:*",
              ACCOUNT + "mpi-operator:*",
              ACCOUNT + "ensemble-operator-system:*",
              ACCOUNT + "volcano-system:*",
              // These two namespaces also run other programs.
              ACCOUNT + "kubeflow:mpi-operator",
              ACCOUNT + "kubeflow:kubeflow-trainer-controller-manager",
              ACCOUNT + "kubeflow:jobset-controller-manager",
              ACCOUNT + "kubeflow:training-operator",
              ACCOUNT + "operator-system:operator-controller-manager"),
          List.of());

  public PolicySettings {
    exemptable = List.copyOf(exemptable);
    namespaces = List.copyOf(namespaces);
    trustedControllers = List.copyOf(trustedControllers);
    extraTrustedControllers = List.copyOf(extraTrustedControllers);
  }

  public boolean trusts(String user) {
    return matchesAny(trustedControllers, user) || matchesAny(extraTrustedControllers, user);
  }

  /**
   * An administrator who replaces the list also withdraws the trust that a kind gives its
   * operator's usual account.
   */
  public boolean trustsUsualAccounts() {
    return trustedControllers.equals(DEFAULTS.trustedControllers());
  }

  /** Whether a text equals one of the patterns, or starts as one that ends in {@code *} does. */
  public static boolean matchesAny(Collection<String> patterns, String text) {
    for (String pattern : patterns) {
      if (pattern.endsWith("*")
          ? text.regionMatches(0, pattern, 0, pattern.length() - 1)
          : text.equals(pattern)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The policy of the namespaces that have one of the names, if any are given, and all of the
   * labels.
   *
   * @param except names that the entry leaves out
   * @param rules severity by rule id, laid over the cluster's
   * @param exemptable added to the cluster's
   */
  public record NamespacePolicy(
      List<String> names,
      List<String> except,
      Map<String, String> labels,
      Map<String, Severity> rules,
      boolean warnOnly,
      List<String> exemptable) {
    static final NamespacePolicy DEFAULTS =
        new NamespacePolicy(List.of("*"), List.of(), Map.of(), Map.of(), false, List.of());

    public NamespacePolicy {
      if (names.isEmpty()) {
        throw new IllegalArgumentException(
            "names is empty; leave it out to select by labels alone");
      }
      names = List.copyOf(names);
      except = List.copyOf(except);
      labels = Map.copyOf(labels);
      rules = Map.copyOf(rules);
      exemptable = List.copyOf(exemptable);
    }
  }
}
