package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import io.podmuster.kube.Selectors;
import io.podmuster.model.Context;
import io.podmuster.model.Membership;
import io.podmuster.model.Registry;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A ResourceQuota with its usage, and what pods count against it. Amounts are by the quota's own
 * keys.
 */
record QuotaUsage(Field object, Resources hard, Resources used) {
  /**
   * A gang that holds a part of the quota and cannot start, since its other pods do not exist.
   *
   * @param lacking what those would take
   */
  record Holder(ShownGroup group, String title, Resources held, Resources lacking) {}

  private static final String REQUESTS = "requests.";
  private static final String LIMITS = "limits.";

  static List<QuotaUsage> in(Neighbourhood around) {
    return Lists.map(
        around.list(Kinds.RESOURCE_QUOTA).orElse(List.of()),
        quota ->
            new QuotaUsage(
                quota,
                Resources.of(quota.get("status", "hard")),
                Resources.of(quota.get("status", "used"))));
  }

  String name() {
    return Meta.name(object);
  }

  /** Nothing for a pod or template that its scopes leave out, or may. */
  Resources chargeFor(Field pod) {
    Resources requests = Resources.ofPod(pod);
    if (!covers(pod, requests)) {
      return Resources.NONE;
    }
    Resources limits =
        Resources.ofPod(pod, container -> Resources.of(container.get("resources", "limits")));
    return hard.map(
        (key, unused) -> {
          if (key.equals("pods") || key.equals("count/pods")) {
            return BigDecimal.ONE;
          }
          if (key.startsWith(LIMITS)) {
            return key.contains("/") ? BigDecimal.ZERO : limits.get(key.substring(LIMITS.length()));
          }
          // An extended resource counts only with the prefix.
          return key.startsWith(REQUESTS)
              ? requests.get(key.substring(REQUESTS.length()))
              : key.contains("/") ? BigDecimal.ZERO : requests.get(key);
        });
  }

  private boolean covers(Field pod, Resources requests) {
    Field spec = object.get("spec");
    String priority = pod.get("spec", "priorityClassName").text();
    Predicate<String> isIn =
        scope ->
            switch (scope) {
              case "Terminating" -> pod.get("spec", "activeDeadlineSeconds").isPresent();
              case "NotTerminating" -> pod.get("spec", "activeDeadlineSeconds").isAbsent();
              case "NotBestEffort" ->
                  requests.get("cpu").signum() > 0 || requests.get("memory").signum() > 0;
              case "PriorityClass" -> !priority.isEmpty();
              default -> false;
            };
    return Lists.all(spec.get("scopes").items(), scope -> isIn.test(scope.text()))
        && Lists.all(
            spec.get("scopeSelector", "matchExpressions").items(),
            term ->
                term.get("scopeName").is("PriorityClass")
                    ? Selectors.testOf(term).passes(priority.isEmpty() ? null : priority)
                    : isIn.test(term.get("scopeName").text()));
  }

  Resources heldBy(Group group) {
    return group.active().stream().map(this::chargeFor).reduce(Resources.NONE, Resources::plus);
  }

  /** The least that the pods which a short group lacks would take. */
  Resources lackingIn(Group group, Registry registry) {
    // A real pod shows what admission adds to the template.
    Map<String, Resources> byRole = new HashMap<>();
    for (Field pod : group.active()) {
      byRole.merge(
          registry.membership(pod).map(Membership::podSet).orElse(Roles.MAIN),
          chargeFor(pod),
          Resources::common);
    }
    Resources held = heldBy(group);
    return group
        .gang()
        .map(
            gang ->
                gang.minResources(
                        group.atOnce(),
                        set -> byRole.getOrDefault(set.role(), chargeFor(set.template())))
                    .map((key, whole) -> whole.subtract(held.get(key))))
        .orElseGet(
            () ->
                byRole.values().stream()
                    .reduce(Resources::common)
                    .orElse(Resources.NONE)
                    .times(group.minimum() - group.members()));
  }

  List<Holder> holdersIn(Neighbourhood around) {
    Context context = around.context();
    List<Holder> holders = new ArrayList<>();
    around
        .podsByGroup()
        .forEach(
            (key, pods) -> {
              Group group = Group.of(key, pods, around);
              if (!group.isShort()) {
                return;
              }
              Field top = Lineage.topOf(group.active().get(0), context);
              List<Workload> workloads = WorkloadState.adapt(top, context);
              if (group.placed().isEmpty()
                  || Lists.any(workloads, workload -> group.needsMorePlaced(workload.runner()))) {
                holders.add(
                    new Holder(
                        key,
                        Kinds.POD.describes(top) ? "PodGroup " + key.name() : Texts.title(top),
                        heldBy(group),
                        lackingIn(
                            group.sizedBy(workloads, context.registry()), context.registry())));
              }
            });
    return holders;
  }

  /** The resource that a key limits. */
  static String resourceOf(String key) {
    return key.startsWith(REQUESTS) ? key.substring(REQUESTS.length()) : key;
  }
}
