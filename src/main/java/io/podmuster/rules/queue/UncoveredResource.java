package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Quantity;
import io.podmuster.kueue.Fit;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.QueueSettings;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

final class UncoveredResource extends KueueRule {
  UncoveredResource() {
    super(
        "queue.uncovered-resource",
        "A pod requests a resource that the ClusterQueue has no quota for, so the workload is never admitted, however idle the cluster is.");
  }

  @Override
  void checkKueue(Subject subject, Queued queued, Report report) {
    Set<String> reported = new HashSet<>();
    for (Fit.Uncovered each : queued.fit().uncovered()) {
      if (!each.part().own() || !reported.add(each.resource())) {
        continue;
      }
      Field request = requestFor(each.resource(), each.part().template());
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
      } else if (!looksTransformed(each, queued, subject.settings().queue())) {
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
      Fit.Uncovered uncovered, Queued queued, QueueSettings settings) {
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
                        && requestFor(covered, uncovered.part().template()).isAbsent());
  }

  private static Field requestFor(String resource, Field template) {
    return Stream.concat(Pods.containers(template).stream(), Stream.of(template.get("spec")))
        .map(owner -> owner.get("resources"))
        .map(
            resources ->
                resources.get("requests").key(resource).or(resources.get("limits").key(resource)))
        .filter(amount -> Quantity.of(amount).filter(value -> value.signum() > 0).isPresent())
        .findFirst()
        .orElse(Field.ABSENT);
  }
}
