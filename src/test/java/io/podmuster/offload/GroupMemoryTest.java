package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class GroupMemoryTest {
  @Test
  void theGroupThatAskedFirstIsNeverStoppedByLaterOnes() {
    GroupMemory groupMemory = new GroupMemory();
    try (GroupMemory.Share first = groupMemory.share();
        GroupMemory.Share later = groupMemory.share();
        GroupMemory.Share small = groupMemory.share()) {
      first.accept(4 << 20);
      later.accept(4 << 20);

      first.accept(60 << 20);
      small.accept(1 << 20);

      assertThatThrownBy(() -> later.accept(1)).isInstanceOf(GroupMemory.Taken.class);
    }
  }
}
