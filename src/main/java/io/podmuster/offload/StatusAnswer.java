package io.podmuster.offload;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.offload.SiteException.Reach;
import io.podmuster.offload.pack.ChunkedDocument;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads an answer to {@code /status} entry by entry, and keeps only what was asked for. */
final class StatusAnswer {
  /** A pod's status takes some 500 bytes, so this holds that of 30,000. */
  private static final int MOST_BYTES = 16 << 20;

  /** A container's status has some 30 tokens. As a tree, this many take a few megabytes. */
  private static final int MOST_TOKENS_OF_A_POD = 50_000;

  /** Longer than any name, time or reason that is used. */
  private static final int MOST_CHARACTERS = 64;

  private final ChunkedDocument received = new ChunkedDocument();

  /** Returns whether there is room for more. */
  boolean add(byte[] chunk) {
    received.write(chunk, 0, chunk.length);
    return received.size() <= MOST_BYTES;
  }

  /** The entries by pod UID. */
  Map<String, Field> entries(List<PodReference> asked) {
    if (received.size() > MOST_BYTES) {
      throw unusable("is longer than " + (MOST_BYTES >> 20) + " MiB");
    }
    Map<String, PodReference> wanted = new HashMap<>();
    asked.forEach(pod -> wanted.put(pod.uid(), pod));
    Map<String, Field> entries = new HashMap<>();
    // The ranks of a job mostly have the same status.
    Map<JsonNode, Field> distinct = new HashMap<>();
    try (Counting parser = new Counting(Json.mapper().createParser(received.open()))) {
      // interLink writes no entries as null, and answers 200 with no body when its plugin's is
      // garbled.
      JsonToken first = parser.nextToken();
      if (first != JsonToken.START_ARRAY && first != JsonToken.VALUE_NULL) {
        throw unusable("is no list");
      }
      while (first == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY) {
        parser.tokens = 0;
        Field entry =
            Field.of(
                Json.mapper()
                    .reader()
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(parser));
        PodReference pod = wanted.get(entry.get("UID").text());
        if (pod != null) {
          ObjectNode status = Json.object();
          keep(entry, "containers", pod.containers(), status);
          keep(entry, "initContainers", pod.initContainers(), status);
          entries.put(pod.uid(), distinct.computeIfAbsent(status, Field::of));
        }
      }
    } catch (IOException e) {
      throw unusable("is no list");
    }
    return entries;
  }

  private static void keep(Field entry, String list, List<String> names, ObjectNode status) {
    Set<String> open = new HashSet<>(names);
    for (Field container : entry.get(list).items()) {
      if (open.remove(container.get("name").text())) {
        ObjectNode state =
            status
                .withArrayProperty(list)
                .addObject()
                .put("name", container.get("name").text())
                .put("ready", container.get("ready").isTrue())
                .putObject("state");
        for (String phase : List.of("waiting", "running", "terminated")) {
          if (container.get("state", phase).isPresent()) {
            keepDetails(container.get("state", phase), state.putObject(phase));
          }
        }
      }
    }
  }

  private static void keepDetails(Field reported, ObjectNode kept) {
    reported.get("exitCode").number().ifPresent(code -> kept.put("exitCode", code));
    for (String key : List.of("reason", "startedAt", "finishedAt")) {
      String text = reported.get(key).text();
      if (!text.isEmpty() && text.length() <= MOST_CHARACTERS) {
        kept.put(key, text);
      }
    }
  }

  private static SiteException unusable(String clause) {
    return new SiteException(Reach.ANSWERED, "its answer to /status " + clause);
  }

  private static final class Counting extends JsonParserDelegate {
    private int tokens;

    Counting(JsonParser parser) {
      super(parser);
    }

    @Override
    public JsonToken nextToken() throws IOException {
      if (++tokens > MOST_TOKENS_OF_A_POD) {
        throw unusable("has more than " + MOST_TOKENS_OF_A_POD + " JSON tokens for one pod");
      }
      return super.nextToken();
    }
  }
}
