package io.podmuster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MessageQuotaTest {
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private final MessageQuota quota = new MessageQuota(() -> now, 1_200, 100);

  @Test
  void aTopicLeavesRoomInItsNamespaceAndStartsAnewEachMinute() {
    assertThat(flood("a", "refused")).isEqualTo(100);
    assertThat(flood("a", "waiting")).isEqualTo(80);
    assertThat(flood("a", "finding")).isZero();

    now = now.plusSeconds(60);

    assertThat(flood("a", "refused")).isEqualTo(100);
  }

  @Test
  void aHundredLoudNamespacesDoNotSilenceAQuietOne() {
    IntStream.range(0, 100).forEach(loud -> flood("loud-" + loud, "refused"));

    assertThat(quota.take("quiet", "refused")).isTrue();
  }

  @Test
  void anyNumberOfNamespacesStaysWithinTheWhole() {
    assertThat(IntStream.range(0, 1_000).mapToLong(loud -> flood("loud-" + loud, "refused")).sum())
        .isEqualTo(1_200);
  }

  private long flood(String namespace, String topic) {
    return IntStream.range(0, 500).filter(unused -> quota.take(namespace, topic)).count();
  }
}
