package io.podmuster.offload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.FairPool;
import io.podmuster.kube.Digests;
import io.podmuster.offload.LogRelay.Response;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Lets requests for logs in. Callers who have not been authenticated wait in a line of their own,
 * with threads of its own, so they use up nothing that users or the webhooks need.
 */
final class LogQueues {
  private static final Logger LOG = Logger.getLogger(LogQueues.class);

  /** Each waiting request holds one of the 1,024 connections that the webhooks use too. */
  private static final int MOST_UNAUTHENTICATED = 256;

  private static final int MOST_OF_AN_ADDRESS = 192;
  private static final int MOST_CHECKS = 128;
  private static final int MOST_CHECKS_OF_A_USER = 32;

  /** At most 50 TokenReviews a second fail, a tenth of the default rate limit of all calls. */
  private static final Duration BETWEEN_FAILURES = Duration.ofMillis(20);

  private static final Duration REMEMBER_USER = Duration.ofHours(1);
  private static final Duration REMEMBER_REFUSAL = Duration.ofSeconds(5);

  private final Slots unauthenticated = new Slots(MOST_UNAUTHENTICATED, MOST_OF_AN_ADDRESS);
  private final Slots checks = new Slots(MOST_CHECKS, MOST_CHECKS_OF_A_USER);
  private final FairPool authenticationThreads = new FairPool("log-authentication", 16, 4);
  private final FairPool userThreads = new FairPool("log-users", 8, 2);

  /** Only chooses the line: every request is authenticated anew. */
  private final ExpiringTexts users = new ExpiringTexts(REMEMBER_USER);

  private final ExpiringTexts refusals = new ExpiringTexts(REMEMBER_REFUSAL);
  private final Clock clock;
  private Instant nextFailure = Instant.MIN;

  LogQueues(Clock clock) {
    this.clock = clock;
  }

  /**
   * Never blocks.
   *
   * @param authenticate returns the user as a SubjectAccessReview names one
   * @param serve runs in that user's line; like {@code authenticate}, it may throw {@link
   *     LogRefusal}
   */
  void enter(
      String address,
      String credentials,
      Supplier<ObjectNode> authenticate,
      Consumer<ObjectNode> serve,
      Response response) {
    String digest = HexFormat.of().formatHex(Digests.sha256(credentials));
    refusals
        .get(digest)
        .ifPresent(
            message -> {
              throw new LogRefusal(401, message);
            });
    Optional<String> known = users.get(digest);
    if (known.isPresent()) {
      asUser(known.get(), () -> serve.accept(identify(digest, authenticate)), response);
      return;
    }
    if (!unauthenticated.take(address)) {
      throw new LogRefusal(429, "too many requests for logs wait to be authenticated; try again");
    }
    authenticationThreads.execute(
        address,
        () -> {
          boolean isUser = false;
          try {
            isUser =
                attempt(
                    () -> {
                      ObjectNode user = identify(digest, authenticate);
                      asUser(user.path("user").asText(), () -> serve.accept(user), response);
                    },
                    response);
          } finally {
            unauthenticated.release(address);
          }
          if (!isUser) {
            pause();
          }
        });
  }

  private ObjectNode identify(String digest, Supplier<ObjectNode> authenticate) {
    try {
      ObjectNode user = authenticate.get();
      users.put(digest, user.path("user").asText());
      return user;
    } catch (LogRefusal e) {
      users.remove(digest);
      refusals.put(digest, String.valueOf(e.getMessage()));
      throw e;
    }
  }

  private void asUser(String user, Runnable task, Response response) {
    if (!checks.take(user)) {
      throw new LogRefusal(429, "too many requests for logs are being checked; try again");
    }
    userThreads.execute(
        user,
        () -> {
          try {
            attempt(task, response);
          } finally {
            checks.release(user);
          }
        });
  }

  /** Returns false if the task failed, and the caller has been told so. */
  private static boolean attempt(Runnable task, Response response) {
    try {
      if (!response.isClosed()) {
        task.run();
      }
      return true;
    } catch (LogRefusal e) {
      response.refuse(e.status(), String.valueOf(e.getMessage()));
    } catch (ApiException e) {
      response.refuse(503, "Podmuster cannot ask the API server (status " + e.code() + ")");
    } catch (RuntimeException e) {
      LOG.error("A request for logs failed", e);
      response.refuse(500, "Podmuster failed; its log says why");
    }
    return false;
  }

  private void pause() {
    Duration wait;
    synchronized (this) {
      Instant now = clock.instant();
      nextFailure = (nextFailure.isAfter(now) ? nextFailure : now).plus(BETWEEN_FAILURES);
      wait = Duration.between(now, nextFailure);
    }
    try {
      Thread.sleep(wait.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A text for each of the latest digests of credentials. */
  private final class ExpiringTexts {
    private static final int MOST_ENTRIES = 4096;

    private record TimedText(String text, Instant until) {}

    private final Map<String, TimedText> entries = new LinkedHashMap<>();
    private final Duration lifetime;

    ExpiringTexts(Duration lifetime) {
      this.lifetime = lifetime;
    }

    synchronized Optional<String> get(String digest) {
      return Optional.ofNullable(entries.get(digest))
          .filter(entry -> clock.instant().isBefore(entry.until()))
          .map(TimedText::text);
    }

    synchronized void put(String digest, String text) {
      entries.remove(digest);
      entries.put(digest, new TimedText(text, clock.instant().plus(lifetime)));
      if (entries.size() > MOST_ENTRIES) {
        entries.remove(entries.keySet().iterator().next());
      }
    }

    synchronized void remove(String digest) {
      entries.remove(digest);
    }
  }
}
