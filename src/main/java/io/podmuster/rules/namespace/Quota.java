package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import io.podmuster.rules.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A ResourceQuota. What is in use plays no part, since other pods end.
 *
 * @param scopes the entries of {@code scopes} and {@code scopeSelector}, all in the form of the
 *     latter
 */
record Quota(String name, Resources hard, List<Field> scopes) {
  private record All(List<Quota> quotas) {}

  /** The quotas of the workload's namespace, by name. */
  static List<Quota> of(Subject subject) {
    return subject.derive(All.class, Quota::list).quotas();
  }

  private static All list(Subject subject) {
    List<Quota> quotas =
        Lists.map(
            subject
                .cluster()
                .list(Kinds.RESOURCE_QUOTA, subject.workload().namespace())
                .orElse(List.of()),
            Quota::read);
    quotas.sort(Comparator.comparing(Quota::name));
    return new All(quotas);
  }

  private static Quota read(Field quota) {
    Field spec = quota.get("spec");
    return new Quota(
        Meta.name(quota),
        Resources.of(spec.get("hard")),
        Lists.concat(
            Lists.map(
                spec.get("scopes").items(),
                scope ->
                    Field.of(
                        Json.object().put("scopeName", scope.text()).put("operator", "Exists"))),
            spec.get("scopeSelector", "matchExpressions").items()));
  }

  /** Whether the pod is sure to be within every scope. It is within none that is unknown. */
  boolean covers(FuturePod pod, Subject subject) {
    return Lists.all(scopes, scope -> isWithin(scope, pod, subject));
  }

  private static boolean isWithin(Field scope, FuturePod pod, Subject subject) {
    Field deadline = pod.spec().get("activeDeadlineSeconds");
    return switch (scope.get("scopeName").text()) {
      case "Terminating" -> deadline.isPresent();
      case "NotTerminating" -> deadline.isAbsent();
      case "BestEffort" ->
          !asksForCompute(pod)
              && pod.showsAllContainers()
              && !FuturePod.isHidden(Kinds.LIMIT_RANGE, subject);
      case "NotBestEffort" -> asksForCompute(pod);
      case "CrossNamespacePodAffinity" -> looksAtOtherNamespaces(pod.spec().get("affinity"));
      case "PriorityClass" ->
          priorityClassOf(pod, subject).filter(name -> selects(scope, name)).isPresent();
      default -> false;
    };
  }

  private static boolean asksForCompute(FuturePod pod) {
    Field own = pod.spec().get("resources");
    Resources asked =
        pod.hasPodLevelResources()
            ? Resources.of(own.get("requests")).max(Resources.of(own.get("limits")))
            : pod.requests().max(pod.limits());
    return asked.get("cpu").signum() > 0 || asked.get("memory").signum() > 0;
  }

  private static boolean looksAtOtherNamespaces(Field affinity) {
    return Lists.any(
        List.of(affinity.get("podAffinity"), affinity.get("podAntiAffinity")),
        side ->
            Lists.any(
                Lists.concat(
                    side.get("requiredDuringSchedulingIgnoredDuringExecution").items(),
                    Lists.map(
                        side.get("preferredDuringSchedulingIgnoredDuringExecution").items(),
                        weighted -> weighted.get("podAffinityTerm"))),
                term ->
                    !term.get("namespaces").items().isEmpty()
                        || term.get("namespaceSelector").isPresent()));
  }

  /** The pod's class, else the cluster's default, else ""; empty if that cannot be known. */
  private static Optional<String> priorityClassOf(FuturePod pod, Subject subject) {
    String stated = pod.spec().get("priorityClassName").text();
    if (!stated.isEmpty()
        || subject.cluster().serves(Kinds.PRIORITY_CLASS) == ClusterView.Served.NO) {
      return Optional.of(stated);
    }

    return subject
        .cluster()
        .list(Kinds.PRIORITY_CLASS, "")
        .map(all -> Lists.filter(all, type -> type.get("globalDefault").isTrue()))
        .filter(defaults -> defaults.size() < 2)
        .map(defaults -> defaults.isEmpty() ? "" : Meta.name(defaults.get(0)));
  }

  private static boolean selects(Field scope, String name) {
    boolean listed =
        !name.isEmpty() && Lists.any(scope.get("values").items(), value -> value.is(name));
    return switch (scope.get("operator").text()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> !name.isEmpty();
      case "DoesNotExist" -> name.isEmpty();
      default -> false;
    };
  }
}
