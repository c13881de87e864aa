package io.podmuster.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluralTest {
  @ParameterizedTest
  @CsvSource({"0, 0 pods, 0 processes", "1, 1 pod, 1 process", "1000, 1000 pods, 1000 processes"})
  void onlyOneIsSingular(long number, String regular, String irregular) {
    assertThat(Plural.of(number, "pod")).isEqualTo(regular);
    assertThat(Plural.of(number, "process", "processes")).isEqualTo(irregular);
  }
}
