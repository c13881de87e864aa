package io.podmuster.fuzz;

import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Seeded, so a failure repeats. It shows the input, which is easier to read than a shrunk seed. */
class BadInputTest {
  @Property(tries = 8000, seed = "1", shrinking = ShrinkingMode.OFF)
  void anyObjectGetsAVerdictAndAPatchThatApplies(@ForAll long seed) {
    Promises.mangledObject(mangler(seed));
  }

  @Property(tries = 1000, seed = "2", shrinking = ShrinkingMode.OFF)
  void anyScaleGetsAVerdict(@ForAll long seed) {
    Promises.mangledScale(mangler(seed));
  }

  @Property(tries = 2000, seed = "3", shrinking = ShrinkingMode.OFF)
  void anyBodyGetsAVerdictOrAClearRefusal(@ForAll long seed) {
    Promises.mangledEnvelope(mangler(seed));
  }

  @Property(tries = 3000, seed = "4", shrinking = ShrinkingMode.OFF)
  void anyManifestGetsFindingsOrProblemsWithAPlace(@ForAll long seed) {
    Promises.mangledManifest(mangler(seed));
  }

  @Property(tries = 30, seed = "5", shrinking = ShrinkingMode.OFF)
  void anyWideObjectGetsAVerdict(@ForAll long seed) {
    Promises.widenedObject(mangler(seed));
  }

  @Property(tries = 200, seed = "6", shrinking = ShrinkingMode.OFF)
  void anyDeepObjectGetsAVerdict(@ForAll long seed) {
    Promises.nestedObject(mangler(seed));
  }

  private static Mangler mangler(long seed) {
    return new Mangler(new SplittableRandom(seed)::nextInt);
  }
}
