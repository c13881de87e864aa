package io.podmuster.server;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podmuster.admission.BadReviewException;
import io.podmuster.admission.FindingTexts;
import io.podmuster.admission.Review;
import io.podmuster.admission.ReviewReader;
import io.podmuster.admission.ReviewWriter;
import io.podmuster.admission.Verdict;
import io.podmuster.cluster.Threads;
import io.podmuster.json.Field;
import io.podmuster.rules.Judgement;
import io.podmuster.server.ReviewMetrics.Outcome;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jboss.logging.Logger;

/** Takes a request from its first byte to its answer. */
@Singleton
final class Reviews {
  private static final Logger LOG = Logger.getLogger(Reviews.class);
  private static final int MAX_LOGGED_FINDINGS = 20;

  private final Vertx vertx;
  private final Features features;
  private final WarmUp warmUp;
  private final ReviewMetrics counted;
  private final ReviewMetrics uncounted = new ReviewMetrics(new SimpleMeterRegistry());
  private final Duration bodyTimeout;

  /** The rest of the heap is for the caches, and for the one large review that is being judged. */
  private final MemoryBudget budget =
      new MemoryBudget(Math.max(16 << 20, Runtime.getRuntime().maxMemory() / 5));

  /** Large reviews take turns here, which bounds their trees and keeps the event loops free. */
  private final ExecutorService largeReviews =
      Executors.newSingleThreadExecutor(Threads.named("large-reviews"));

  Reviews(Vertx vertx, Features features, WarmUp warmUp, MeterRegistry meters) {
    this.warmUp = warmUp;
    this.vertx = vertx;
    this.features = features;
    this.counted = new ReviewMetrics(meters);
    this.bodyTimeout = features.settings().server().bodyTimeout();
    counted.startAtZero(features.settings());
    Gauge.builder("podmuster.review.memory", budget, MemoryBudget::held)
        .description("Heap that reviews in flight have claimed")
        .baseUnit("bytes")
        .register(meters);
  }

  /** Never fails: whatever goes wrong becomes an answer. */
  CompletableFuture<Answer> answer(Webhook webhook, HttpServerRequest request) {
    Exchange exchange = new Exchange(webhook, warmUp.sent(request));
    if (!exchange.isRehearsal && !features.tls().maySendReviews(request)) {
      return CompletableFuture.completedFuture(
          exchange.fail(
              new Rejection(
                  403,
                  "reviews need a client certificate that certificates.clientCaFile and clientNames accept")));
    }
    return Body.read(vertx, request, exchange.share, bodyTimeout)
        .thenCompose(exchange::decide)
        .exceptionally(exchange::fail)
        .whenComplete((answer, unused) -> exchange.share.release());
  }

  /** One request. */
  private final class Exchange {
    private final long start = System.nanoTime();
    private final MemoryBudget.Share share = budget.share();
    private final Webhook webhook;
    private final ReviewMetrics metrics;
    private final boolean isRehearsal;
    private String kind = ReviewMetrics.NO_KIND;

    Exchange(Webhook webhook, boolean isRehearsal) {
      this.isRehearsal = isRehearsal;
      this.webhook = webhook;
      this.metrics = isRehearsal ? uncounted : counted;
    }

    CompletableFuture<Answer> decide(Body body) {
      if (body.length() > MemoryBudget.ORDINARY_BYTES) {
        return CompletableFuture.supplyAsync(
            () -> judge(parse(body).review()).join(), largeReviews);
      }
      ReviewReader.Parsed parsed = parse(body);
      // The trees outlive this call if the verdict has to wait for a read.
      if (!share.take(parsed.heap())) {
        throw Rejection.busy();
      }
      return judge(parsed.review());
    }

    private ReviewReader.Parsed parse(Body body) {
      ReviewReader.Parsed parsed = ReviewReader.read(body.bytes(), body.length());
      kind = ReviewMetrics.kindOf(parsed.review());
      return parsed;
    }

    private CompletableFuture<Answer> judge(Review review) {
      return (isRehearsal ? features.rehearse(webhook, review) : features.review(webhook, review))
          .thenApply(verdict -> succeed(review, verdict));
    }

    private Answer succeed(Review review, Verdict verdict) {
      Answer answer = new Answer(Answer.OK, ReviewWriter.write(review, verdict));
      if (!isRehearsal && !verdict.judgement().isClean()) {
        metrics.record(verdict.judgement());
        log(review, verdict.judgement());
      }
      metrics.record(webhook, kind, Outcome.of(verdict), start);
      return answer;
    }

    Answer fail(Throwable failure) {
      Throwable cause =
          failure instanceof CompletionException && failure.getCause() != null
              ? failure.getCause()
              : failure;
      int status = 500;
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof Rejection rejection) {
        status = rejection.status();
      } else if (cause instanceof BadReviewException bad) {
        status = bad.status();
      } else {
        LOG.errorf(cause, "Could not %s a review of kind %s", webhook, kind);
        message = "internal error; Podmuster's log has the cause";
      }
      LOG.debugf("Answered %s to /%s: %s", Integer.toString(status), webhook, message);
      metrics.record(webhook, kind, Outcome.ofFailure(status), start);
      return Answer.failure(status, message);
    }
  }

  private static void log(Review review, Judgement judgement) {
    String name =
        review.name().isEmpty()
            ? Field.of(review.object()).get("metadata", "generateName").text()
            : review.name();
    String subject =
        FindingTexts.printable(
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
