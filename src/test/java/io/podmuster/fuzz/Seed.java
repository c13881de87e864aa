package io.podmuster.fuzz;

import static io.podmuster.testing.Known.REGISTRY;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.judge.Catalogue;
import io.podmuster.judge.Examples;
import io.podmuster.kube.ClusterView;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A sound input to start from.
 *
 * @param manifest the object, as the last document, and the objects around it
 */
public record Seed(
    String manifest, Settings settings, ClusterView cluster, JsonNode before, JsonNode object) {
  private static final String STAND_IN =
      "lws: {standIn: true, provider: volcano, replacementGate: all}";

  /** Every rule's examples, and pods for the mutators. */
  public static final List<Seed> ALL = Stream.concat(ruleExamples(), pods()).toList();

  private static Stream<Seed> ruleExamples() {
    return Catalogue.of(REGISTRY).rules().stream()
        .map(rule -> Examples.of(rule.id()))
        .flatMap(
            examples ->
                Stream.of(
                    of(
                        examples.bad(),
                        examples.settings(),
                        examples.before().isEmpty() ? examples.good() : examples.before()),
                    of(
                        examples.good(),
                        examples.settings().isEmpty() ? STAND_IN : examples.settings(),
                        examples.bad())));
  }

  /** Repeated, so that they are drawn about as often as the workloads. */
  private static Stream<Seed> pods() {
    try (InputStream file = Seed.class.getResourceAsStream("/fuzz/pods.yaml")) {
      return Fixtures.documents(new String(file.readAllBytes(), StandardCharsets.UTF_8)).stream()
          .map(pod -> pod.node().toString())
          .flatMap(pod -> Stream.of(of(pod, "", pod), of(pod, STAND_IN, pod)))
          .flatMap(seed -> Collections.nCopies(4, seed).stream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Seed of(String manifest, String settings, String before) {
    return new Seed(
        manifest,
        SettingsLoader.parse(settings),
        Fixtures.view(manifest),
        Fixtures.tree(before),
        Fixtures.tree(manifest));
  }
}
