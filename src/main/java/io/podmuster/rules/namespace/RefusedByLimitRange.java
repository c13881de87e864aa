package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.LimitRanges;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import io.podmuster.rules.queue.Queued;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Follows Kubernetes 1.34, plugin/pkg/admission/limitranger. */
final class RefusedByLimitRange extends NamespaceRule {
  /**
   * @param problem a whole clause
   */
  private record Breach(Field at, String problem, String fix) {}

  /**
   * What a container or pod has of one resource, once the defaults are in.
   *
   * @param resources the block in which the user states it
   */
  private record Asked(
      String who,
      Field resources,
      String resource,
      Optional<BigDecimal> request,
      Optional<BigDecimal> limit) {
    static Asked of(
        String who, Field resources, String resource, Resources requests, Resources limits) {
      return new Asked(
          who, resources, resource, amountOf(requests, resource), amountOf(limits, resource));
    }

    Field at(String side) {
      Field limit = resources.get("limits").key(resource);
      Field request = resources.get("requests").key(resource);
      return (side.equals("limit") ? limit.or(request) : request.or(limit)).or(resources);
    }

    String format(BigDecimal amount) {
      return Quantity.format(resource, amount);
    }

    String has(String side, Optional<BigDecimal> amount) {
      return amount
          .map(value -> "%s has a %s %s of %s".formatted(who, resource, side, format(value)))
          .orElse("%s has no %s %s".formatted(who, resource, side));
    }
  }

  RefusedByLimitRange() {
    super(
        "namespace.outside-limit-range",
        Kinds.LIMIT_RANGE,
        "With the LimitRange's defaults filled in, a container or pod is outside its minimum, maximum or ratio, or requests more than its default limit.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (FuturePod pod : FuturePod.toBeCreated(subject)) {
      LimitRanges ranges = FuturePod.ranges(subject);
      if (ranges.isEmpty()) {
        return;
      }
      boolean queued = Queued.isWaiting(subject);
      List<Breach> breaches = new ArrayList<>();
      for (Field container : Pods.containers(pod.template())) {
        breaches.addAll(ofContainer(container, pod, ranges, queued));
      }
      if (breaches.isEmpty()) {
        breaches.addAll(ofPod(pod, ranges, queued));
      }
      if (!breaches.isEmpty() && pod.staysAsWritten()) {
        breaches.forEach(
            each -> pod.qualify(report).add(each.at(), each.problem() + REFUSED, each.fix()));
      }
    }
  }

  /** The first breach for each resource. */
  private static Collection<Breach> ofContainer(
      Field container, FuturePod pod, LimitRanges ranges, boolean queued) {
    Field resources = container.get("resources");
    Resources requests = pod.requestsOf(container);
    Resources limits = pod.limitsOf(container);
    Resources statedLimits = Resources.of(resources.get("limits"));
    Resources statedRequests = Resources.of(resources.get("requests"));
    List<LimitRanges.Bounds> all = ranges.bounds("Container");
    Map<String, Breach> breaches = new TreeMap<>();
    for (LimitRanges.Bounds bounds : all) {
      for (String resource : bounds.resources()) {
        boolean defaulted = !statedLimits.amounts().containsKey(resource);
        if ((defaulted && ranges.disagreeOn(resource))
            || (queued
                && (isOutside(statedRequests, resource, all)
                    || isOutside(statedLimits, resource, all)))) {
          continue;
        }
        Asked asked = Asked.of(Template.describe(container), resources, resource, requests, limits);
        belowMinimum(asked, bounds)
            .or(() -> requestAboveMaximum(asked, bounds))
            .or(() -> defaulted ? againstDefaultLimit(asked, bounds) : Optional.empty())
            .or(() -> limitAboveMaximum(asked, bounds))
            .or(() -> aboveRatio(asked, bounds))
            .ifPresent(breach -> breaches.putIfAbsent(resource, breach));
      }
    }
    return breaches.values();
  }

  private static Collection<Breach> ofPod(FuturePod pod, LimitRanges ranges, boolean queued) {
    List<LimitRanges.Bounds> all = ranges.bounds("Pod");
    Map<String, Breach> breaches = new TreeMap<>();
    for (LimitRanges.Bounds bounds : all) {
      Resources requests = pod.requests();
      Resources limits = pod.limits();
      for (String resource : bounds.resources()) {
        if (queued && isOutside(requests, resource, all)) {
          continue;
        }
        // Another container or a larger default could mend all but an amount above the maximum.
        boolean exact =
            pod.showsAllContainers() && !pod.hasPodLevelResources() && !ranges.disagreeOn(resource);
        Asked asked = Asked.of("The pod", pod.spec().get("containers"), resource, requests, limits);
        requestAboveMaximum(asked, bounds)
            .or(
                () ->
                    exact || asked.limit().isPresent()
                        ? limitAboveMaximum(asked, bounds)
                        : Optional.empty())
            .or(
                () ->
                    exact
                        ? belowMinimum(asked, bounds).or(() -> aboveRatio(asked, bounds))
                        : Optional.empty())
            .ifPresent(breach -> breaches.putIfAbsent(resource, breach));
      }
    }
    return breaches.values();
  }

  /** For a workload that waits in Kueue, {@code queue.outside-limit-range} reports this. */
  private static boolean isOutside(Resources asked, String resource, List<LimitRanges.Bounds> all) {
    Optional<BigDecimal> amount = amountOf(asked, resource);
    return Lists.any(
        all,
        bounds ->
            isAbove(amount, amountOf(bounds.max(), resource))
                || isAbove(amountOf(bounds.min(), resource), amount));
  }

  private static Optional<Breach> belowMinimum(Asked asked, LimitRanges.Bounds bounds) {
    Optional<BigDecimal> min = amountOf(bounds.min(), asked.resource());
    if (min.isPresent() && (asked.request().isEmpty() || isAbove(min, asked.request()))) {
      return breach(
          asked, "request", asked.request(), bounds, "at least " + asked.format(min.get()));
    }
    return isAbove(min, asked.limit())
        ? breach(
            asked, "limit", asked.limit(), bounds, "at least " + asked.format(min.orElseThrow()))
        : Optional.empty();
  }

  private static Optional<Breach> requestAboveMaximum(Asked asked, LimitRanges.Bounds bounds) {
    Optional<BigDecimal> max = amountOf(bounds.max(), asked.resource());
    return isAbove(asked.request(), max)
        ? breach(
            asked, "request", asked.request(), bounds, "at most " + asked.format(max.orElseThrow()))
        : Optional.empty();
  }

  private static Optional<Breach> limitAboveMaximum(Asked asked, LimitRanges.Bounds bounds) {
    Optional<BigDecimal> max = amountOf(bounds.max(), asked.resource());
    return max.isPresent() && (asked.limit().isEmpty() || isAbove(asked.limit(), max))
        ? breach(asked, "limit", asked.limit(), bounds, "at most " + asked.format(max.get()))
        : Optional.empty();
  }

  private static Optional<Breach> breach(
      Asked asked,
      String side,
      Optional<BigDecimal> amount,
      LimitRanges.Bounds bounds,
      String bound) {
    return Optional.of(
        new Breach(
            asked.at(side),
            "%s, and LimitRange %s requires one of %s"
                .formatted(asked.has(side, amount), bounds.name(), bound),
            "Set a %s %s of %s.".formatted(asked.resource(), side, bound)));
  }

  private static Optional<Breach> againstDefaultLimit(Asked asked, LimitRanges.Bounds bounds) {
    Optional<BigDecimal> limit = amountOf(bounds.defaultLimits(), asked.resource());
    if (!isAbove(asked.request(), limit)) {
      return Optional.empty();
    }
    return Optional.of(
        new Breach(
            asked.at("request"),
            "%s, above the default limit of %s that LimitRange %s gives it"
                .formatted(
                    asked.has("request", asked.request()),
                    asked.format(limit.orElseThrow()),
                    bounds.name()),
            "Set a %s limit of at least %s."
                .formatted(asked.resource(), asked.format(asked.request().orElseThrow()))));
  }

  private static Optional<Breach> aboveRatio(Asked asked, LimitRanges.Bounds bounds) {
    BigDecimal ratio = amountOf(bounds.maxRatio(), asked.resource()).orElse(null);
    BigDecimal request = asked.request().orElse(BigDecimal.ZERO);
    BigDecimal limit = asked.limit().orElse(BigDecimal.ZERO);
    if (ratio == null || (limit.signum() > 0 && limit.compareTo(request.multiply(ratio)) <= 0)) {
      return Optional.empty();
    }
    String times = ratio.stripTrailingZeros().toPlainString();
    return Optional.of(
        new Breach(
            asked.at("limit"),
            "%s and %s, and LimitRange %s requires both, with a ratio of at most %s"
                .formatted(
                    asked.has("limit", asked.limit()),
                    asked
                        .request()
                        .map(value -> "a request of " + asked.format(value))
                        .orElse("no request"),
                    bounds.name(),
                    times),
            "Set a %s request above 0, and a limit of at most %s times as much."
                .formatted(asked.resource(), times)));
  }

  /** Kubernetes rounds amounts up to thousandths. */
  private static Optional<BigDecimal> amountOf(Resources amounts, String resource) {
    return Optional.ofNullable(amounts.amounts().get(resource))
        .map(amount -> amount.setScale(3, RoundingMode.UP));
  }

  private static boolean isAbove(Optional<BigDecimal> one, Optional<BigDecimal> other) {
    return one.isPresent() && other.isPresent() && one.get().compareTo(other.get()) > 0;
  }
}
