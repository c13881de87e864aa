package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.LimitRanges;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;

final class OutsideLimitRange extends KueueRule {
  OutsideLimitRange() {
    super(
        "queue.outside-limit-range",
        "A queued pod asks for more or less than the namespace's LimitRange allows, so Kueue leaves the workload pending.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    LimitRanges ranges = new LimitRanges(subject.cluster(), subject.workload().namespace());
    for (LimitRanges.Bounds bounds : ranges.bounds("Container")) {
      for (Field template : subject.workload().templates()) {
        for (Field container : Pods.containers(template)) {
          for (String side : List.of("requests", "limits")) {
            Field amounts = container.get("resources", side);
            compare(
                "Container \"" + container.get("name").text() + "\"",
                Resources.of(amounts),
                amounts::key,
                bounds,
                report);
          }
        }
      }
    }
    for (LimitRanges.Bounds bounds : ranges.bounds("Pod")) {
      for (Field template : subject.workload().templates()) {
        // Defaults make the total uncertain, so each bound is tested against the side that favours
        // the pod.
        Resources least = Resources.ofPod(template, ranges::requestsOf);
        Resources most = least.max(Resources.ofPod(template));
        Resources nearest =
            least.only(name -> least.get(name).compareTo(bounds.min().get(name)) >= 0).orElse(most);
        compare("The pod", nearest, resource -> template.get("spec", "containers"), bounds, report);
      }
    }
  }

  private static void compare(
      String who,
      Resources asked,
      Function<String, Field> at,
      LimitRanges.Bounds bounds,
      Report report) {
    asked
        .amounts()
        .forEach(
            (resource, amount) -> {
              BigDecimal max = bounds.max().amounts().getOrDefault(resource, amount);
              BigDecimal min = bounds.min().amounts().getOrDefault(resource, amount);
              boolean above = amount.compareTo(max) > 0;
              if (above || amount.compareTo(min) < 0) {
                String bound =
                    (above ? "at most " : "at least ")
                        + Quantity.format(resource, above ? max : min);
                report.add(
                    at.apply(resource),
                    "%s asks for %s %s, and LimitRange %s requires %s, so Kueue will never admit the workload."
                        .formatted(
                            who, Quantity.format(resource, amount), resource, bounds.name(), bound),
                    "Ask for %s %s.".formatted(bound, resource));
              }
            });
  }
}
