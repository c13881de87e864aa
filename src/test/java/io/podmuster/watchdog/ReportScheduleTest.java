package io.podmuster.watchdog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class ReportScheduleTest {
  private final ReportSchedule schedule = new ReportSchedule();

  private static Instant at(double seconds) {
    return Instant.ofEpochMilli(Math.round(seconds * 1000));
  }

  @Test
  void aNamespaceIsDueFiveSecondsAfterItsFirstChange() {
    schedule.changed("b", at(0));
    schedule.changed("a", at(1));
    schedule.changed("b", at(4));

    assertThat(schedule.ready(at(4.9))).isEmpty();
    assertThat(schedule.ready(at(6))).containsExactly("b", "a");
  }

  @Test
  void onlyAStuckNamespaceIsDueAgainWithoutAChange() {
    schedule.changed("stuck", at(0));
    schedule.changed("sound", at(0));
    schedule.reported("stuck", at(5), at(5), true);
    schedule.reported("sound", at(5), at(5), false);

    assertThat(schedule.ready(at(19.9))).isEmpty();
    assertThat(schedule.ready(at(20))).containsExactly("stuck");
  }

  @Test
  void theRestsOfReportsInARowAddUp() {
    schedule.changed("c", at(0));
    schedule.reported("a", at(10), at(10.5), false);
    schedule.reported("b", at(10.5), at(11), false);

    assertThat(schedule.ready(at(29.9))).isEmpty();
    assertThat(schedule.ready(at(30))).containsExactly("c");
  }

  @Test
  void aNamespaceRestsAloneForAReportThatOverran() {
    schedule.reported("large", at(0), at(10), true);
    schedule.changed("large", at(10));
    schedule.changed("small", at(11));

    assertThat(schedule.ready(at(20))).containsExactly("small");
    assertThat(schedule.ready(at(199))).containsExactly("small");
    assertThat(schedule.ready(at(200))).containsExactly("large", "small");
  }
}
