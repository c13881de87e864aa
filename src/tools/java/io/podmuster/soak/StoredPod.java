package io.podmuster.soak;

import io.podmuster.kube.Keys;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What matters of a pod, read from the protobuf that the API server keeps in etcd.
 *
 * @param group the resource and name of the PodGroup that the pod names
 */
record StoredPod(String gang, String group, boolean gated, boolean terminating) {
  // Field numbers of runtime.Unknown, Pod, ObjectMeta and PodSpec.
  private static final int RAW = 2;
  private static final int METADATA = 1;
  private static final int SPEC = 2;
  private static final int DELETION_TIMESTAMP = 9;
  private static final int LABELS = 11;
  private static final int ANNOTATIONS = 12;
  private static final int SCHEDULER_NAME = 19;
  private static final int SCHEDULING_GATES = 38;
  private static final int MAGIC_BYTES = 4;

  static StoredPod parse(byte[] value) {
    ByteBuffer pod = field(ByteBuffer.wrap(value).position(MAGIC_BYTES), RAW);
    ByteBuffer metadata = field(pod, METADATA);
    ByteBuffer spec = field(pod, SPEC);
    Scheduler scheduler = Scheduler.named(text(spec, SCHEDULER_NAME));
    Map<String, String> keys = new HashMap<>();
    for (int map : List.of(LABELS, ANNOTATIONS)) {
      fields(metadata, map).forEach(entry -> keys.put(text(entry, 1), text(entry, 2)));
    }
    return new StoredPod(
        keys.getOrDefault(Traffic.GANG_LABEL, ""),
        scheduler.groups.resource() + "/" + keys.getOrDefault(scheduler.link, ""),
        fields(spec, SCHEDULING_GATES).stream()
            .anyMatch(gate -> text(gate, 1).equals(Keys.POD_GROUP_GATE)),
        !fields(metadata, DELETION_TIMESTAMP).isEmpty());
  }

  private static String text(ByteBuffer message, int number) {
    return StandardCharsets.UTF_8.decode(field(message, number)).toString();
  }

  private static ByteBuffer field(ByteBuffer message, int number) {
    return fields(message, number).stream().findFirst().orElseGet(() -> ByteBuffer.allocate(0));
  }

  /** Kubernetes uses two wire types: a varint, and a varint length with that many bytes. */
  private static List<ByteBuffer> fields(ByteBuffer message, int number) {
    List<ByteBuffer> found = new ArrayList<>();
    ByteBuffer rest = message.duplicate();
    while (rest.hasRemaining()) {
      long tag = varint(rest);
      int length = (int) varint(rest);
      if ((tag & 7) == 2) {
        if (tag >> 3 == number) {
          found.add(rest.slice(rest.position(), length));
        }
        rest.position(rest.position() + length);
      }
    }
    return found;
  }

  private static long varint(ByteBuffer bytes) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      value |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
