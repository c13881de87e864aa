package io.podmuster.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrintableTest {
  private static final String ESCAPE = Character.toString(0x1b);
  private static final String RIGHT_TO_LEFT = Character.toString(0x202e);
  private static final String HALF_A_PAIR = Character.toString(0xd83d);
  private static final String ROCKET = Character.toString(0x1f680);

  @Test
  void whatCannotBeSeenIsSpeltOut() {
    assertThat(Printable.of("a\n\t" + ESCAPE + RIGHT_TO_LEFT + HALF_A_PAIR + "é" + ROCKET))
        .isEqualTo("a\\n\\t\\u001b\\u202e\\ud83dé" + ROCKET);
  }

  @Test
  void flatteningLeavesOneSpaceForEachRun() {
    assertThat(Printable.flattened("a\r\n" + ESCAPE + "b" + RIGHT_TO_LEFT + "c"))
        .isEqualTo("a b c");
  }

  @Test
  void clippingBlanksWhatTheApiServerRefusesInAWarning() {
    assertThat(Printable.clipped("a\r\nb" + HALF_A_PAIR, 5)).isEqualTo("a  b ");
  }

  @Test
  void clippingCutsBetweenCodePointsAndSaysSo() {
    assertThat(Printable.clipped(ROCKET.repeat(3), 2)).isEqualTo(ROCKET + ROCKET + "...");
  }
}
