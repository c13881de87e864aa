package io.podmuster.server;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.podmuster.admission.Review;
import io.podmuster.admission.Verdict;
import io.podmuster.judge.Catalogue;
import io.podmuster.kube.Kind;
import io.podmuster.model.Registry;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Counts and times reviews. Every label comes from a closed set, whatever a caller sends. */
final class ReviewMetrics {
  static final String NO_KIND = "other";

  /** Up to the longest timeout that a webhook entry is likely to be given. */
  private static final Duration[] BUCKETS =
      LongStream.of(
              250, 1_000, 2_500, 10_000, 25_000, 100_000, 250_000, 1_000_000, 2_500_000, 10_000_000)
          .mapToObj(micros -> Duration.ofNanos(micros * 1_000))
          .toArray(Duration[]::new);

  enum Outcome {
    ALLOWED,
    PATCHED,
    DENIED,
    INVALID,
    SHED,
    ERROR;

    static Outcome of(Verdict verdict) {
      if (!verdict.allowed()) {
        return DENIED;
      }
      return verdict.patch().isEmpty() ? ALLOWED : PATCHED;
    }

    static Outcome ofFailure(int status) {
      if (status == HttpAnswer.BUSY || status == HttpAnswer.TIMED_OUT) {
        return SHED;
      }
      return status < 500 ? INVALID : ERROR;
    }
  }

  private record Series(WebhookRoute webhook, String kind, Outcome outcome) {}

  private record Meters(Counter count, Timer duration) {}

  private final MeterRegistry registry;
  private final Registry known;
  private final Map<Series, Meters> meters = new ConcurrentHashMap<>();

  ReviewMetrics(MeterRegistry registry, Registry known) {
    this.known = known;
    this.registry = registry;
  }

  /** Prometheus sees no increase in a series that is born with its first event. */
  void startAtZero(Settings settings) {
    for (WebhookRoute webhook : WebhookRoute.values()) {
      for (Outcome outcome : List.of(Outcome.INVALID, Outcome.SHED, Outcome.ERROR)) {
        meters.computeIfAbsent(new Series(webhook, NO_KIND, outcome), this::register);
      }
    }
    Catalogue.of(known)
        .rules()
        .forEach(
            rule -> findings(rule.id(), settings.rules().getOrDefault(rule.id(), rule.severity())));
  }

  String kindOf(Review review) {
    return review.subResource().equals("scale")
        ? "Scale"
        : review.knownKind(known).map(Kind::name).orElse(NO_KIND);
  }

  void record(WebhookRoute webhook, String kind, Outcome outcome, long startNanos) {
    Meters series = meters.computeIfAbsent(new Series(webhook, kind, outcome), this::register);
    series.count().increment();
    series.duration().record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
  }

  void record(Judgement judgement) {
    judgement
        .findings()
        .forEach(finding -> findings(finding.rule(), finding.severity()).increment());
    judgement.exemptions().forEach(exemption -> exemptions(exemption.finding().rule()).increment());
  }

  private Counter exemptions(String rule) {
    return Counter.builder("podmuster.exemptions")
        .description("Findings that a workload's own exemption waived")
        .tag("rule", rule)
        .register(registry);
  }

  private Counter findings(String rule, Severity severity) {
    return Counter.builder("podmuster.findings")
        .description("Findings at admission")
        .tags("rule", rule, "severity", severity.toString())
        .register(registry);
  }

  private Meters register(Series series) {
    Tags tags =
        Tags.of(
            "webhook",
            series.webhook().toString(),
            "kind",
            series.kind(),
            "outcome",
            series.outcome().name().toLowerCase(Locale.ROOT));
    return new Meters(
        Counter.builder("podmuster.reviews")
            .description("Admission reviews")
            .tags(tags)
            .register(registry),
        Timer.builder("podmuster.review.duration")
            .description("Time from a review's headers to its answer")
            .tags(tags)
            .serviceLevelObjectives(BUCKETS)
            .register(registry));
  }
}
