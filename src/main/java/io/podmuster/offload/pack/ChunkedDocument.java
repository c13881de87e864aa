package io.podmuster.offload.pack;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Json;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** A large document in memory. It grows without being copied, and can be read many times. */
public final class ChunkedDocument extends OutputStream {
  private final List<Supplier<byte[]>> chunks = new ArrayList<>();
  private final LongConsumer onGrowth;
  private long size;

  public ChunkedDocument() {
    this(bytes -> {});
  }

  /**
   * @param onGrowth is told the size of each write before it is kept, and may throw to refuse it
   */
  ChunkedDocument(LongConsumer onGrowth) {
    this.onGrowth = onGrowth;
  }

  public static ChunkedDocument of(JsonNode document) {
    ChunkedDocument chunks = new ChunkedDocument();
    byte[] bytes = Json.bytes(document);
    chunks.write(bytes, 0, bytes.length);
    return chunks;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    onGrowth.accept(length);
    byte[] chunk = Arrays.copyOfRange(bytes, offset, offset + length);
    chunks.add(() -> chunk);
    size += length;
  }

  /** Adds a value that is encoded each time it is read, so that no second form of it is held. */
  void append(Supplier<JsonNode> value) {
    Supplier<byte[]> chunk = () -> Json.bytes(value.get());
    chunks.add(chunk);
    size += chunk.get().length;
  }

  public long size() {
    return size;
  }

  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
  public InputStream open() {
    Iterator<Supplier<byte[]>> rest = chunks.iterator();
    return new SequenceInputStream(
        new Enumeration<InputStream>() {
          @Override
          public boolean hasMoreElements() {
            return rest.hasNext();
          }

          @Override
          public InputStream nextElement() {
            return new ByteArrayInputStream(rest.next().get());
          }
        });
  }
}
