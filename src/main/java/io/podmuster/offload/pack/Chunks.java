package io.podmuster.offload.pack;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Json;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;

/** A large document in memory. It grows without being copied, and can be read many times. */
public final class Chunks extends OutputStream {
  private final List<byte[]> chunks = new ArrayList<>();
  private final LongConsumer onGrowth;
  private long size;

  public Chunks() {
    this(bytes -> {});
  }

  /**
   * @param onGrowth is told the size of each write before it is kept, and may throw to refuse it
   */
  Chunks(LongConsumer onGrowth) {
    this.onGrowth = onGrowth;
  }

  public static Chunks of(JsonNode document) {
    Chunks chunks = new Chunks();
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
    chunks.add(Arrays.copyOfRange(bytes, offset, offset + length));
    size += length;
  }

  public long size() {
    return size;
  }

  public InputStream open() {
    return new SequenceInputStream(
        Collections.enumeration(chunks.stream().map(ByteArrayInputStream::new).toList()));
  }
}
