package io.podmuster.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.rules.Finding;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares all findings on a manifest with a row of a table. */
public final class Verdicts {
  private Verdicts() {}

  /**
   * @param expected such as "deny name.invalid at metadata.name", with semicolons between several;
   *     null for none
   * @param words a part of one of the messages; null for any
   */
  public static void assertOn(String yaml, @Nullable String expected, @Nullable String words) {
    List<Finding> findings = Fixtures.findings(yaml);
    assertThat(String.join("; ", Fixtures.verdicts(findings)))
        .isEqualTo(Objects.toString(expected, ""));
    if (words != null) {
      assertThat(findings).anyMatch(finding -> finding.message().contains(words));
    }
  }
}
