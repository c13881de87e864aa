package io.podmuster.server;

import io.netty.handler.ssl.SslHandler;
import io.podmuster.admission.BadReviewException;
import io.podmuster.admission.Outline;
import io.podmuster.admission.ReviewReader;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Collects a request's body within a deadline and the memory budget, or only its outline if it is
 * too long to hold. A request that is turned away is answered at once, and the rest of its body is
 * dropped as it comes: a client that is cut off while it sends never sees the answer.
 */
final class ReviewBody {
  /** The API server takes objects of 3 MiB; an update carries two of them and the envelope. */
  static final int MAX_BYTES = 8 << 20;

  private static final Logger LOG = Logger.getLogger(ReviewBody.class);
  private static final byte[] EMPTY = {};

  /** Up to here a body is held without asking whose it is. */
  static final int SMALL_BYTES = 32 << 10;

  private final CompletableFuture<ReviewBody> complete = new CompletableFuture<>();
  private final MemoryBudget.Share share;
  private final long declared;
  private byte[] bytes = EMPTY;
  private int length;
  private ReviewReader.@Nullable Head head;
  private @Nullable Outline outline;

  private ReviewBody(MemoryBudget.Share share, long declared) {
    this.share = share;
    this.declared = declared;
  }

  /** Call on the request's event loop. Fails with a {@link Rejection}. */
  static CompletableFuture<ReviewBody> read(
      Vertx vertx, HttpServerRequest request, MemoryBudget.Share share, Duration timeout) {
    String header = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    ReviewBody body = new ReviewBody(share, header == null ? -1 : Long.parseLong(header));
    if (request.isEnded()) {
      return CompletableFuture.completedFuture(body);
    }
    if (body.declared < 0 || body.declared > MemoryBudget.ORDINARY_BYTES) {
      keepTlsBufferSmall(request);
    }

    long timer = vertx.setTimer(timeout.toMillis(), id -> body.expire(request, timeout));
    request.handler(body::append);
    request.exceptionHandler(
        problem -> {
          LOG.debug("A connection broke in the middle of a body", problem);
          body.reject(
              new Rejection(HttpAnswer.TIMED_OUT, "the connection broke before the body arrived"));
        });
    request.endHandler(
        unused -> {
          vertx.cancelTimer(timer);
          body.complete.complete(body);
        });
    request.resume();
    return body.complete;
  }

  /**
   * Netty lets 16 reads pile up before it frees what it has decrypted. That is 2 MiB of direct
   * memory for each upload, outside the budget, and a few dozen uploads would use it all.
   */
  private static void keepTlsBufferSmall(HttpServerRequest request) {
    if (request.connection() instanceof ConnectionBase connection) {
      connection.channel().pipeline().get(SslHandler.class).setDiscardAfterReads(1);
    }
  }

  boolean isSmall() {
    return outline == null && length <= SMALL_BYTES;
  }

  boolean isLarge() {
    return outline != null || length > MemoryBudget.ORDINARY_BYTES;
  }

  /** From the first call on, the body counts against its namespace, which may refuse it. */
  ReviewReader.Head head() {
    if (head == null) {
      head = ReviewReader.head(bytes, length);
      if (!share.assign(head.namespace())) {
        throw Rejection.busy();
      }
    }
    return head;
  }

  ReviewReader.Parsed parse() {
    if (outline == null) {
      return ReviewReader.read(bytes, length);
    }
    try {
      return outline.finish("its review is longer than " + (MAX_BYTES >> 20) + " MiB");
    } catch (BadReviewException e) {
      throw tooLarge();
    }
  }

  private void append(Buffer chunk) {
    try {
      if (!complete.isDone()) {
        take(chunk);
      }
    } catch (Rejection why) {
      reject(why);
    } catch (BadReviewException e) {
      reject(tooLarge());
    }
  }

  private void take(Buffer chunk) {
    int needed = length + chunk.length();
    if (length > SMALL_BYTES) {
      head();
    }
    if (outline == null && length > SMALL_BYTES && Math.max(declared, needed) > MAX_BYTES) {
      // The outline holds one string at a time, which can be as long as an object.
      claim(MAX_BYTES);
      outline = new Outline();
      outline.feed(bytes, length);
      bytes = EMPTY;
    }
    if (outline != null) {
      outline.feed(chunk.getBytes(), chunk.length());
      return;
    }
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, claim(capacityFor(needed)));
    }
    chunk.getBytes(bytes, length);
    length = needed;
  }

  /**
   * A slow client holds little more than it has sent. Once a body proves large it claims all that
   * it declared, or many of them would each get a part of the budget and none would finish.
   */
  private int capacityFor(int needed) {
    long wanted = needed == declared || length == 0 ? needed : 2L * needed;
    if (declared >= needed) {
      wanted = needed > MemoryBudget.ORDINARY_BYTES ? declared : Math.min(wanted, declared);
    }
    return (int) Math.min(wanted, MAX_BYTES);
  }

  private int claim(int capacity) {
    if (!share.take((long) capacity - bytes.length)) {
      throw Rejection.busy();
    }
    return capacity;
  }

  private void expire(HttpServerRequest request, Duration timeout) {
    if (!complete.isDone()) {
      reject(
          new Rejection(
              HttpAnswer.TIMED_OUT,
              "the body did not arrive within " + timeout.toMillis() + " ms"));
    } else if (request.version() != HttpVersion.HTTP_2 && !request.isEnded()) {
      request.connection().close();
    }
  }

  private void reject(Rejection why) {
    if (!complete.isDone()) {
      bytes = EMPTY;
      outline = null;
      complete.completeExceptionally(why);
    }
  }

  private static Rejection tooLarge() {
    return new Rejection(413, "the body is larger than " + (MAX_BYTES >> 20) + " MiB");
  }
}
