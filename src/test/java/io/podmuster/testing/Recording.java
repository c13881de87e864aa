package io.podmuster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podmuster.json.Field;
import io.podmuster.model.Level;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * What the real operators made of a gang sample: the workload, its pods and the owners between
 * them, each after its owner. A uid is written as {@code <Kind name>}.
 */
public final class Recording {
  public static final List<GangSample> SAMPLES =
      List.of(
          GangSample.LWS_ORDINAL,
          GangSample.DISAGGREGATED_SET,
          GangSample.JOB_SET,
          GangSample.TRAIN_JOB,
          GangSample.RAY_CLUSTER,
          GangSample.RAY_MULTI_HOST,
          GangSample.RAY_JOB,
          GangSample.MPI_JOB);

  private static final YAMLMapper YAML =
      YAMLMapper.builder()
          .enable(
              YAMLGenerator.Feature.MINIMIZE_QUOTES,
              YAMLGenerator.Feature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS)
          .disable(YAMLGenerator.Feature.SPLIT_LINES)
          .build();

  private Recording() {}

  /** The operators copy the level and the scheduler from the template, so those can be swapped. */
  public static List<Field> read(GangSample sample, Level level, Provider provider) {
    try {
      return Fixtures.documents(
          Files.readString(file(sample))
              .replace("podmuster.io/gang: " + Level.WORKLOAD, "podmuster.io/gang: " + level)
              .replace(
                  GangSample.scheduler(Provider.COSCHEDULING), GangSample.scheduler(provider)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String uid(String kind, String name) {
    return "<%s %s>".formatted(kind, name);
  }

  public static Path write(GangSample sample, List<JsonNode> objects) {
    try {
      StringBuilder text =
          new StringBuilder("# Written by `make interop RECORD=1`. Do not edit.\n");
      for (JsonNode object : objects) {
        text.append(YAML.writeValueAsString(object));
      }
      return Files.writeString(file(sample), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path file(GangSample sample) {
    return Path.of(
        "src/test/resources/recorded",
        sample.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".yaml");
  }
}
