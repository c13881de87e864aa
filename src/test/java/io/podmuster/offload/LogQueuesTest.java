package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LogQueuesTest {
  private final LogQueues queues = new LogQueues(Clock.systemUTC());
  private final CompletableFuture<Void> apiServerAnswers = new CompletableFuture<>();
  private final AtomicInteger reviews = new AtomicInteger();

  @AfterEach
  void endTheFlood() {
    apiServerAnswers.complete(null);
  }

  @Test
  void aFloodThatHangsInAuthenticationDelaysNoKnownUserAndNoOtherAddress() {
    assertThat(enter("proxy", "alice")).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(200);

    List<CompletableFuture<Integer>> flood =
        IntStream.range(0, 1000).mapToObj(i -> enter("proxy", "junk" + i)).toList();

    assertThat(enter("proxy", "alice")).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(200);
    assertThat(enter("elsewhere", "bob")).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(200);
    assertThat(flood).filteredOn(answer -> !answer.isDone()).hasSize(192);
    assertThat(flood.get(999)).isCompletedWithValue(429);
  }

  @Test
  void aNewUserBehindTheAddressOfAFloodGetsItsTurn() {
    IntStream.range(0, 20)
        .mapToObj(i -> enter("proxy", "junk" + i))
        .forEach(answer -> assertThat(answer).isNotDone());
    CompletableFuture<Integer> alice = enter("proxy", "alice");

    apiServerAnswers.complete(null);

    assertThat(alice).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(200);
  }

  @Test
  void aRefusedTokenIsNotReviewedAgainAtOnce() {
    apiServerAnswers.complete(null);
    assertThat(enter("proxy", "junk")).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(401);

    assertThat(enter("proxy", "junk")).isCompletedWithValue(401);
    assertThat(reviews).hasValue(1);
  }

  @Test
  void aKnownTokenIsStillReviewedEachTime() {
    assertThat(enter("proxy", "alice")).succeedsWithin(Duration.ofSeconds(30));
    assertThat(enter("proxy", "alice")).succeedsWithin(Duration.ofSeconds(30));

    assertThat(reviews).hasValue(2);
  }

  /** Returns the status code. */
  private CompletableFuture<Integer> enter(String address, String token) {
    Caller caller = new Caller(new CompletableFuture<>());
    try {
      queues.enter(address, token, () -> review(token), user -> caller.start(), caller);
    } catch (LogRefusal e) {
      caller.refuse(e.status(), "");
    }
    return caller.code();
  }

  private ObjectNode review(String token) {
    reviews.incrementAndGet();
    if (token.startsWith("junk")) {
      apiServerAnswers.join();
      throw new LogRefusal(401, "no such token");
    }
    return Json.object().put("user", token);
  }

  private record Caller(CompletableFuture<Integer> code) implements LogRelay.Response {
    @Override
    public void refuse(int status, String message) {
      code.complete(status);
    }

    @Override
    public void start() {
      code.complete(200);
    }

    @Override
    public void write(byte[] chunk) {}

    @Override
    public void end(boolean isComplete) {}

    @Override
    public void onClose(Runnable action) {}

    @Override
    public boolean isClosed() {
      return false;
    }
  }
}
