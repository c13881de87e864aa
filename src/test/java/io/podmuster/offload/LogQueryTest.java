package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LogQueryTest {
  private static final LogQuery TAIL = new LogQuery("a", "p", "main", 1, 0, false);

  @Test
  void aProofForOneRequestIsGoodForNoOther() {
    assertThat(
            List.of(
                new LogQuery("b", "p", "main", 1, 0, false),
                new LogQuery("a", "q", "main", 1, 0, false),
                new LogQuery("a", "p", "side", 1, 0, false),
                new LogQuery("a", "p", "main", 0, 0, false),
                new LogQuery("a", "p", "main", 1, 0, true)))
        .extracting(LogQuery::purpose)
        .doesNotContain(TAIL.purpose());
  }

  @Test
  void theServerDerivesThePurposeThatTheCommandSigned() {
    Map<String, String> parameters =
        Map.of("container", "main", "tailLines", "1", "limitBytes", "0", "follow", "false");
    assertThat(LogQuery.parse("a", "p", parameters).purpose())
        .isEqualTo(TAIL.purpose())
        .isEqualTo("GET /logs/a/p?container=main&tailLines=1&limitBytes=0&follow=false");
  }
}
