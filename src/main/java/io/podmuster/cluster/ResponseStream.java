package io.podmuster.cluster;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A response body as a blocking stream. It asks for chunks only as fast as they are read. */
final class ResponseStream extends InputStream implements AsyncBody.Consumer<List<ByteBuffer>> {
  /** Enough that the reader does not wait for the network thread after each chunk. */
  private static final int READ_AHEAD = 16;

  private final BlockingQueue<Optional<ByteBuffer>> chunks = new LinkedBlockingQueue<>();
  private final Duration idleLimit;
  private @Nullable AsyncBody body;
  private ByteBuffer current = ByteBuffer.allocate(0);
  private boolean ended;
  private volatile @Nullable Throwable failure;

  ResponseStream(Duration idleLimit) {
    this.idleLimit = idleLimit;
  }

  void attach(AsyncBody source) {
    body = source;
    source
        .done()
        .whenComplete(
            (done, thrown) -> {
              failure = thrown;
              chunks.add(Optional.empty());
            });
    for (int i = 0; i < READ_AHEAD; i++) {
      source.consume();
    }
  }

  @Override
  public void consume(List<ByteBuffer> buffers, AsyncBody source) {
    buffers.forEach(buffer -> chunks.add(Optional.of(buffer)));
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(current.get()) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(target, offset, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!ended && !current.hasRemaining()) {
      Optional<ByteBuffer> next = take();
      ended = next.isEmpty();
      current = next.orElse(current);
      if (!ended) {
        Objects.requireNonNull(body).consume();
      }
    }
    if (ended && failure != null) {
      throw new IOException("the connection broke", failure);
    }
    return !ended;
  }

  private Optional<ByteBuffer> take() throws IOException {
    try {
      return Optional.ofNullable(chunks.poll(idleLimit.toMillis(), TimeUnit.MILLISECONDS))
          .orElseThrow(
              () -> new IOException("nothing arrived for " + idleLimit.toSeconds() + " s"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /**
   * Reads the rest of an answer that is about to end. Closing it at that moment would break the
   * connection, which another call may have taken over by then.
   */
  static void drain(InputStream body) throws IOException {
    body.transferTo(OutputStream.nullOutputStream());
  }

  @Override
  public void close() {
    if (body != null && !body.done().isDone()) {
      body.cancel();
    }
  }
}
