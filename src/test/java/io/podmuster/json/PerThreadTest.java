package io.podmuster.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PerThreadTest {
  @Test
  void threadsThatShareAPlaceKeepTheirOwnValues() throws InterruptedException {
    PerThread<String> name = new PerThread<>();
    name.set("first");
    List<String> seen = new ArrayList<>();

    for (int i = 0; i < 600; i++) {
      Thread other =
          new Thread(
              () -> {
                seen.add(name.get());
                name.set("other");
              });
      other.start();
      other.join();
      assertThat(name.get()).isEqualTo("first");
    }

    assertThat(seen).hasSize(600).containsOnlyNulls();
  }
}
