package io.podmuster.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.rules.Finding;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A valid object with some members set, for tables of faults. */
public record Edited(ObjectNode object) {
  /**
   * @param places a JSON pointer for each key of the edits
   * @param edits YAML that gives the members to set at each place
   */
  public static Edited of(String valid, Map<String, String> places, String edits) {
    ObjectNode object = Fixtures.tree(valid);
    Fixtures.tree(edits)
        .forEachEntry(
            (place, members) -> object.withObject(places.get(place)).setAll((ObjectNode) members));
    return new Edited(object);
  }

  /**
   * @param verdicts all findings but those about queues, between semicolons
   * @param words part of their messages and fixes; null for any
   */
  public void gets(String verdicts, String words, String settings) {
    List<Finding> findings =
        Fixtures.findings(object.toString(), settings).stream()
            .filter(finding -> !finding.rule().startsWith("queue."))
            .toList();

    assertThat(String.join("; ", Fixtures.verdicts(findings))).isEqualTo(verdicts);
    assertThat(
            findings.stream()
                .map(finding -> finding.message() + " " + finding.fix())
                .collect(Collectors.joining(" ")))
        .contains(Objects.toString(words, ""));
  }
}
