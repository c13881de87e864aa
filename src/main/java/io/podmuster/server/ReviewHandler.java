package io.podmuster.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.podmuster.admission.BadReviewException;
import io.podmuster.admission.FindingTexts;
import io.podmuster.admission.Mutating;
import io.podmuster.admission.Review;
import io.podmuster.admission.ReviewReader;
import io.podmuster.admission.ReviewWriter;
import io.podmuster.admission.Verdict;
import io.podmuster.json.Field;
import io.podmuster.model.Registry;
import io.podmuster.rules.Judgement;
import io.podmuster.server.ReviewMetrics.Outcome;
import io.podmuster.settings.Settings;
import io.podmuster.text.Printable;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;

/** Takes a request from its first byte to its answer. */
@Singleton
final class ReviewHandler {
  private static final Logger LOG = Logger.getLogger(ReviewHandler.class);
  private static final int MAX_LOGGED_FINDINGS = 20;

  /** Some ten times what an ordinary pod takes, and well under a millisecond. */
  private static final int STEPS_ON_EVENT_LOOP = 15_000;

  private final Vertx vertx;
  private final Reviewers reviewers;
  private final ReviewLanes lanes;
  private final ServerTls tls;
  private final WarmUp warmUp;
  private final ReviewMetrics counted;
  private final ReviewMetrics uncounted;
  private final Duration bodyTimeout;

  ReviewHandler(
      Vertx vertx,
      Reviewers reviewers,
      ReviewLanes lanes,
      ServerTls tls,
      WarmUp warmUp,
      Settings settings,
      Registry registry,
      MeterRegistry meters) {
    this.vertx = vertx;
    this.reviewers = reviewers;
    this.lanes = lanes;
    this.tls = tls;
    this.warmUp = warmUp;
    this.counted = new ReviewMetrics(meters, registry);
    // Of the same type as the real one, so that the warm-up runs the same code.
    this.uncounted =
        new ReviewMetrics(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT), registry);
    this.bodyTimeout = settings.server().bodyTimeout();
    counted.startAtZero(settings);
  }

  /** Never fails: whatever goes wrong becomes an answer. */
  CompletableFuture<HttpAnswer> answer(WebhookRoute webhook, HttpServerRequest request) {
    Exchange exchange = new Exchange(webhook, warmUp.sent(request), request.response()::closed);
    if (!exchange.isWarmUp && !tls.maySendReviews(request)) {
      return CompletableFuture.completedFuture(
          exchange.fail(
              new Rejection(
                  403,
                  "reviews need a client certificate that certificates.clientCaFile and clientNames accept")));
    }
    return ReviewBody.read(vertx, request, exchange.share, bodyTimeout)
        .thenCompose(exchange::decide)
        .exceptionally(exchange::fail)
        .whenComplete((answer, unused) -> exchange.share.release());
  }

  /** One request. */
  private final class Exchange {
    private final long start = System.nanoTime();
    private final MemoryBudget.Share share;
    private final WebhookRoute webhook;
    private final boolean isWarmUp;
    private final ReviewMetrics metrics;
    private final BooleanSupplier isAbandoned;
    private String kind = ReviewMetrics.NO_KIND;

    Exchange(WebhookRoute webhook, boolean isWarmUp, BooleanSupplier isAbandoned) {
      this.isWarmUp = isWarmUp;
      this.metrics = isWarmUp ? uncounted : counted;
      this.isAbandoned = isAbandoned;
      this.webhook = webhook;
      this.share = lanes.share(webhook);
    }

    CompletableFuture<HttpAnswer> decide(ReviewBody body) {
      if (webhook == WebhookRoute.MUTATE && body.isSmall()) {
        ReviewReader.Parsed parsed = parse(body);
        Review review = parsed.review();
        if (parsed.excess().isEmpty() && Mutating.isPod(review)) {
          Optional<Verdict> quick = reviewers.mutating().reviewWithin(STEPS_ON_EVENT_LOOP, review);
          if (quick.isPresent()) {
            return CompletableFuture.completedFuture(succeed(review, quick.get()));
          }
        }
      }
      FairQueue queue = lanes.queue(webhook, body);
      return CompletableFuture.supplyAsync(
              () -> judge(body), task -> queue.submit(body.head().namespace(), task))
          .thenCompose(answer -> answer);
    }

    private ReviewReader.Parsed parse(ReviewBody body) {
      ReviewReader.Parsed parsed = body.parse();
      kind = metrics.kindOf(parsed.review());
      return parsed;
    }

    private CompletableFuture<HttpAnswer> judge(ReviewBody body) {
      if (isAbandoned.getAsBoolean()) {
        throw Rejection.busy();
      }
      ReviewReader.Parsed parsed = parse(body);
      Review review = parsed.review();
      CompletableFuture<Verdict> verdict =
          parsed
              .excess()
              .map(
                  excess ->
                      CompletableFuture.completedFuture(reviewers.review(webhook, review, excess)))
              .orElseGet(() -> reviewers.review(webhook, review));
      // The trees outlive this call if the verdict waits for a read. Without room, so does the
      // lane.
      if (!verdict.isDone() && !share.take(parsed.heap())) {
        return CompletableFuture.completedFuture(succeed(review, verdict.join()));
      }
      return verdict.thenApply(given -> succeed(review, given));
    }

    private HttpAnswer succeed(Review review, Verdict verdict) {
      HttpAnswer answer = new HttpAnswer(HttpAnswer.OK, ReviewWriter.write(review, verdict));
      if (!isWarmUp && !verdict.judgement().isClean()) {
        metrics.record(verdict.judgement());
        log(review, verdict.judgement());
      }
      metrics.record(webhook, kind, Outcome.of(verdict), start);
      return answer;
    }

    HttpAnswer fail(Throwable failure) {
      Throwable cause =
          failure instanceof CompletionException && failure.getCause() != null
              ? failure.getCause()
              : failure;
      int status = 500;
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof Rejection rejection) {
        status = rejection.status();
      } else if (cause instanceof BadReviewException) {
        status = 400;
      } else {
        LOG.errorf(cause, "Could not %s a review of kind %s", webhook, kind);
        message = "internal error; Podmuster's log has the cause";
      }
      LOG.debugf("Answered %s to /%s: %s", Integer.toString(status), webhook, message);
      metrics.record(webhook, kind, Outcome.ofFailure(status), start);
      return HttpAnswer.failure(status, message);
    }
  }

  private static void log(Review review, Judgement judgement) {
    String name =
        review.name().isEmpty()
            ? Field.of(review.object()).get("metadata", "generateName").text()
            : review.name();
    String subject =
        Printable.clipped(
            "%s %s %s/%s by %s%s"
                .formatted(
                    review.operation(),
                    review.kind(),
                    review.namespace(),
                    name,
                    review.user(),
                    review.dryRun() ? " (dry run)" : ""),
            600);
    judgement.findings().stream()
        .limit(MAX_LOGGED_FINDINGS)
        .forEach(
            finding ->
                LOG.infof("%s: %s: %s", finding.severity(), subject, FindingTexts.line(finding)));
    judgement.exemptions().stream()
        .limit(MAX_LOGGED_FINDINGS)
        .forEach(exemption -> LOG.infof("exempt: %s: %s", subject, FindingTexts.line(exemption)));
  }
}
