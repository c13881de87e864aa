package io.podmuster.server;

import io.podmuster.admission.Excess;
import io.podmuster.admission.Mutating;
import io.podmuster.admission.Review;
import io.podmuster.admission.Validating;
import io.podmuster.admission.Verdict;
import java.util.concurrent.CompletableFuture;

/** Gives a review to the code behind its route. */
record Reviewers(Mutating mutating, Validating validating) {
  CompletableFuture<Verdict> review(WebhookRoute webhook, Review review) {
    return switch (webhook) {
      case MUTATE -> CompletableFuture.completedFuture(mutating.review(review));
      case VALIDATE -> validating.review(review).toCompletableFuture();
    };
  }

  Verdict review(WebhookRoute webhook, Review outline, Excess excess) {
    return switch (webhook) {
      case MUTATE -> mutating.review(outline, excess);
      case VALIDATE -> validating.review(outline, excess);
    };
  }
}
