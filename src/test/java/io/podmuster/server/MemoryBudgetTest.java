package io.podmuster.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long MIB = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(30 * MIB);

  @Test
  void largeReviewsLeaveRoomForOrdinaryOnes() {
    assertThat(budget.share().take(20 * MIB)).isTrue();

    assertThat(budget.share().take(MIB)).isFalse();
    assertThat(IntStream.range(0, 100).filter(i -> budget.share().take(MIB / 4)).count())
        .isEqualTo(40);
    assertThat(budget.held()).isEqualTo(30 * MIB);
  }

  @Test
  void aNamespaceLeavesAsMuchAsItHolds() {
    assertThat(fill("flood")).isEqualTo(60);
    assertThat(fill("second")).isEqualTo(30);
    assertThat(fill("third")).isEqualTo(15);
  }

  private long fill(String namespace) {
    return IntStream.range(0, 200)
        .mapToObj(i -> budget.share())
        .filter(share -> share.assign(namespace) && share.take(MIB / 4))
        .count();
  }

  @Test
  void aShareIsGivenBackOnce() {
    MemoryBudget.Share share = budget.share();
    share.take(MIB);
    share.take(MIB);
    budget.share().take(5);

    share.release();
    share.release();

    assertThat(budget.held()).isEqualTo(5);
  }
}
