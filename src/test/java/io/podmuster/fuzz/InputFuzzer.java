package io.podmuster.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.podmuster.json.Json;
import io.podmuster.testing.Reviews;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** The Jazzer target: {@code make fuzz}. */
public final class InputFuzzer {
  /**
   * One input is a review on both webhooks, a second pass and the checks, in instrumented code.
   * That is some twenty times the 100 ms that a review may cost.
   */
  private static final Duration MOST_CPU = Duration.ofSeconds(2);

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private InputFuzzer() {}

  /** Loads the classes, so that the first inputs are not timed with that. */
  public static void fuzzerInitialize() {
    Seed.ALL.forEach(seed -> Promises.review(seed, Json.bytes(Reviews.toCreate(seed.object()))));
    Promises.manifest(Seed.ALL.get(0), Seed.ALL.get(0).manifest().getBytes(StandardCharsets.UTF_8));
  }

  public static void fuzzerTestOneInput(FuzzedDataProvider data) {
    long start = THREADS.getCurrentThreadCpuTime();
    Mangler mangler = new Mangler(bound -> data.consumeInt(0, bound - 1));
    switch (data.consumeInt(0, 9)) {
      case 0 -> Promises.review(mangler.pick(Seed.ALL), data.consumeRemainingAsBytes());
      case 1 -> Promises.manifest(mangler.pick(Seed.ALL), data.consumeRemainingAsBytes());
      case 2 -> Promises.mangledManifest(mangler);
      case 3 -> Promises.mangledEnvelope(mangler);
      case 4 -> Promises.mangledScale(mangler);
      case 5 -> {
        // A wide input costs as much as a hundred others.
        if (mangler.oneIn(4)) {
          Promises.widenedObject(mangler);
        } else {
          Promises.nestedObject(mangler);
        }
      }
      default -> Promises.mangledObject(mangler);
    }
    assertThat(Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - start))
        .as("the CPU time of one input")
        .isLessThan(MOST_CPU);
  }
}
