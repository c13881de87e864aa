package io.podmuster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiExceptionTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "the header counts, 4, 9, 4",
    "the Status stands in for a header, '', 9, 9",
    "a header that is no number is passed over, soon, 9, 9",
    "no wait is shorter than a second, 0, , 1",
    "no wait is longer than a minute, 999999999999, , 60",
    "nothing was asked, '', , "
  })
  void readsTheWait(String story, String header, Integer inStatus, Long seconds) {
    ObjectNode status = Json.object();
    status.putObject("details").put("retryAfterSeconds", inStatus);

    assertThat(new ApiException(429, Field.of(status), header).retryAfter())
        .isEqualTo(Optional.ofNullable(seconds).map(Duration::ofSeconds));
  }
}
