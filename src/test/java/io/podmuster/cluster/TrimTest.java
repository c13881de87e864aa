package io.podmuster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.testing.Fixtures;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrimTest {
  private static final String POD =
      "{metadata: {name: %s, labels: {app: chat, rank: '%s'}}, spec: {containers: [{name: main}], %s}}";

  @Test
  void siblingsShareWhatIsEqualAndNeitherChanges() {
    JsonNode first = Fixtures.tree(POD.formatted("a", 0, "nodeName: node-1"));
    JsonNode second = Fixtures.tree(POD.formatted("b", 1, "schedulingGates: [{name: gate}]"));
    List<String> before = List.of(first.toString(), second.toString());

    Trim.share(second, first);

    assertThat(List.of(first.toString(), second.toString())).isEqualTo(before);
    assertThat((Object) second.at("/spec/containers")).isSameAs(first.at("/spec/containers"));
    assertThat((Object) second.at("/metadata/labels/app"))
        .isSameAs(first.at("/metadata/labels/app"));
  }
}
