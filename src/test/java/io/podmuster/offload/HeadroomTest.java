package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class HeadroomTest {
  @Test
  void theGroupThatAskedFirstIsNeverStoppedByLaterOnes() {
    Headroom headroom = new Headroom();
    try (Headroom.Share first = headroom.share();
        Headroom.Share later = headroom.share();
        Headroom.Share small = headroom.share()) {
      first.accept(4 << 20);
      later.accept(4 << 20);

      first.accept(60 << 20);
      small.accept(1 << 20);

      assertThatThrownBy(() -> later.accept(1)).isInstanceOf(Headroom.Taken.class);
    }
  }
}
