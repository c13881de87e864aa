package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Quantity;
import io.podmuster.kueue.Fit;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.QueueSettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class UncoveredResource extends KueueRule {
  UncoveredResource() {
    super(
        "queue.uncovered-resource",
        "A pod requests a resource that the ClusterQueue has no quota for, so the workload is never admitted, however idle the cluster is.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    Set<String> reported = new HashSet<>();
    IdentityHashMap<Field, Map<String, Field>> requestsByTemplate = new IdentityHashMap<>();
    for (Fit.Uncovered each : queued.fit().uncovered()) {
      if (!each.part().own() || !reported.add(each.resource())) {
        continue;
      }
      Map<String, Field> requests =
          requestsByTemplate.computeIfAbsent(each.part().template(), UncoveredResource::requestsOf);
      Field request = requests.getOrDefault(each.resource(), Field.ABSENT);
      String message =
          "ClusterQueue %s has no quota for %s, which %s, so Kueue will never admit the workload"
              .formatted(
                  queued.clusterQueueName(),
                  each.resource(),
                  request.isPresent()
                      ? "the pod requests"
                      : "the pod is charged through a default, a claim or a transformation");
      String fix =
          (request.isPresent() ? "Remove the request" : "Name another queue")
              + ", or ask an administrator to add %s to the ClusterQueue's coveredResources."
                  .formatted(each.resource());
      if (subject.settings().queue().resources().areGiven()) {
        report.add(request.or(queued.label()), message + ".", fix);
      } else if (!looksTransformed(each, requests.keySet(), queued, subject.settings().queue())) {
        report.addDoubtful(
            request.or(queued.label()),
            message + ", unless it is set up to ignore that resource.",
            fix
                + " If Kueue does ignore it, copy Kueue's resources block to Podmuster's setting queue.resources.");
      }
    }
  }

  /**
   * A quota for something of the same vendor that is neither an accelerator nor requested, such as
   * nvidia.com/total-gpumem beside a request for nvidia.com/gpumem, is a transformation's output.
   */
  private static boolean looksTransformed(
      Fit.Uncovered uncovered, Set<String> requested, Queued queued, QueueSettings settings) {
    String vendor = uncovered.resource().substring(0, uncovered.resource().indexOf('/') + 1);
    return !vendor.isEmpty()
        && queued
            .clusterQueue()
            .found()
            .orElseThrow()
            .get("spec", "resourceGroups")
            .items()
            .stream()
            .flatMap(group -> group.get("coveredResources").items().stream())
            .map(Field::text)
            .anyMatch(
                covered ->
                    covered.startsWith(vendor)
                        && !settings.isAccelerator(covered)
                        && !requested.contains(covered));
  }

  /** For each resource, the first field that asks for some of it. */
  private static Map<String, Field> requestsOf(Field template) {
    Map<String, Field> requests = new HashMap<>();
    for (Field owner : Lists.concat(Pods.containers(template), List.of(template.get("spec")))) {
      Map<String, Field> amounts = new HashMap<>(owner.get("resources", "limits").entries());
      owner
          .get("resources", "requests")
          .entries()
          .forEach(
              (name, request) ->
                  amounts.merge(name, request, (limit, unused) -> request.or(limit)));
      amounts.forEach(
          (name, amount) -> {
            if (Quantity.of(amount).filter(value -> value.signum() > 0).isPresent()) {
              requests.putIfAbsent(name, amount);
            }
          });
    }
    return requests;
  }
}
