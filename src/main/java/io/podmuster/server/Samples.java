package io.podmuster.server;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.manifest.Documents;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.NullMarked;

/** The made-up objects on which the JVM practises, in the warm-up and in the image's training. */
@NullMarked
public final class Samples {
  private static final int PODS_EACH = 8;

  private Samples() {}

  /** What the workloads refer to. */
  public static List<JsonNode> cluster() {
    return parse(clusterYaml());
  }

  /** A few workloads, each followed by its pods. Their names hold the number. */
  public static List<JsonNode> round(int number) {
    return parse(roundYaml(number)).stream()
        .flatMap(
            object ->
                IntStream.range(0, isPod(object) ? PODS_EACH : 1)
                    .mapToObj(
                        index ->
                            Json.parse(
                                object.toString().replace("INDEX", Integer.toString(index)))))
        .toList();
  }

  public static boolean isPod(JsonNode object) {
    return Kinds.POD.describes(Field.of(object));
  }

  public static String clusterYaml() {
    return read("cluster.yaml");
  }

  /** Each pod stands in it once, with INDEX for its own number. */
  public static String roundYaml(int number) {
    return read("round.yaml").replace("ROUND", Integer.toString(number));
  }

  private static List<JsonNode> parse(String yaml) {
    return Documents.parse(yaml).readable().get(0).tree().valueStream().toList();
  }

  private static String read(String file) {
    try (InputStream text =
        Objects.requireNonNull(Samples.class.getResourceAsStream("/samples/" + file))) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
