package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Selectors;
import io.podmuster.model.Context;
import io.podmuster.model.Integration;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Looks for a webhook or policy that may change a pod's requests, selectors or tolerations. What it
 * changes cannot be seen.
 */
public final class PodMutators {
  static final Kind POLICY =
      Kind.clusterScoped(
          "admissionregistration.k8s.io",
          "MutatingAdmissionPolicy",
          "mutatingadmissionpolicies",
          "v1",
          "v1beta1",
          "v1alpha1");

  /**
   * The ends of the names of Podmuster's and Kueue's own, and of common ones that add only
   * sidecars, variables and volumes.
   */
  private static final List<String> HARMLESS =
      List.of(
          ".podmuster.io",
          "mpod.kb.io",
          "sidecar-injector.istio.io",
          "linkerd-proxy-injector.linkerd.io",
          "vault.hashicorp.com",
          "iam-for-pods.amazonaws.com",
          "mpod.vpc.k8s.aws",
          "mpod.elbv2.k8s.aws",
          "mutation.azure-workload-identity.io",
          "gcsfuse-sidecar-injector.csi.storage.gke.io",
          "pod-ready.common-webhooks.networking.gke.io");

  private PodMutators() {}

  /**
   * @return a clause that names one that gets the pods of this set
   */
  public static Optional<String> find(PodSet set, Workload workload, Context context) {
    if (AdmittedPod.isAdmitted(set)) {
      return Optional.empty();
    }
    ClusterView cluster = context.cluster();
    List<String> harmless =
        Stream.of(
                HARMLESS,
                context.settings().fit().harmlessWebhooks(),
                Lists.map(
                    context.registry().all(Integration.HarmlessWebhook.class),
                    Integration.HarmlessWebhook::nameEnd))
            .flatMap(List::stream)
            .toList();
    for (Field configuration : cluster.list(Kinds.MUTATING_WEBHOOKS, "").orElse(List.of())) {
      for (Field webhook : configuration.get("webhooks").items()) {
        String name = webhook.get("name").text();
        if (!Lists.any(harmless, name::endsWith)
            && gets(webhook, webhook.get("rules"), set, workload, cluster)) {
          return Optional.of("the webhook " + name + " may change the pods");
        }
      }
    }
    for (Field policy : cluster.list(POLICY, "").orElse(List.of())) {
      Field match = policy.get("spec", "matchConstraints");
      if (!Lists.any(harmless, Meta.name(policy)::endsWith)
          && gets(match, match.get("resourceRules"), set, workload, cluster)) {
        return Optional.of(
            "the MutatingAdmissionPolicy " + Meta.name(policy) + " may change the pods");
      }
    }
    return Optional.empty();
  }

  private static boolean gets(
      Field match, Field rules, PodSet set, Workload workload, ClusterView cluster) {
    if (!Lists.any(
        rules.items(),
        rule ->
            lists(rule.get("operations"), "CREATE")
                && lists(rule.get("apiGroups"), "")
                && lists(rule.get("resources"), "pods"))) {
      return false;
    }
    Field namespaces = match.get("namespaceSelector");
    Field objects = match.get("objectSelector");
    return (namespaces.isAbsent()
            || cluster
                .get(Kinds.NAMESPACE, "", workload.namespace())
                .found()
                .map(found -> Selectors.matches(namespaces, Meta.labels(found)))
                .orElse(true))
        && (objects.isAbsent()
            || Selectors.matches(objects, Meta.labels(set.template()))
            || asksForControllersLabel(objects, workload));
  }

  /**
   * The labels that a controller adds are not on the template, and have the domain of its name
   * label.
   */
  private static boolean asksForControllersLabel(Field selector, Workload workload) {
    List<String> keys =
        Lists.concat(
            List.copyOf(selector.get("matchLabels").entries().keySet()),
            Lists.map(selector.get("matchExpressions").items(), each -> each.get("key").text()));
    return Lists.any(
        workload.runner().nameLabels(),
        label ->
            Lists.any(
                keys,
                key ->
                    key.equals(label)
                        || (label.contains("/")
                            && key.startsWith(label.substring(0, label.indexOf('/') + 1)))));
  }

  private static boolean lists(Field values, String wanted) {
    return Lists.any(values.items(), value -> value.is(wanted) || value.is("*") || value.is("*/*"));
  }
}
