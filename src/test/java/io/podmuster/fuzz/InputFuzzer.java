package io.podmuster.fuzz;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;

/** The Jazzer target: {@code make fuzz}. */
public final class InputFuzzer {
  private InputFuzzer() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider data) {
    Mangler mangler = new Mangler(bound -> data.consumeInt(0, bound - 1));
    switch (data.consumeInt(0, 7)) {
      case 0 -> Promises.review(mangler.pick(Seed.ALL), data.consumeRemainingAsBytes());
      case 1 -> Promises.manifest(mangler.pick(Seed.ALL), data.consumeRemainingAsBytes());
      case 2 -> Promises.mangledManifest(mangler);
      case 3 -> Promises.mangledEnvelope(mangler);
      case 4 -> Promises.mangledScale(mangler);
      default -> Promises.mangledObject(mangler);
    }
  }
}
