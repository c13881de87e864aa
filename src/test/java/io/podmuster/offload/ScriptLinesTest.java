package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.offload.plan.LogEvidence;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptLinesTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a rank that never started | ' ' | EMPTY
      another plugin | epoch 1 | NONE
      a rank that was killed | This pod p/1 has been submitted to SLURM node n1. epoch 1 | UNFINISHED
      killed between two containers | Running in background side pid 7... Container side pid 7 ended with status 0. | UNFINISHED
      killed after its last container | Running in background main pid 8... Container main pid 8 ended with status 0. | FINISHED
      rank 0 under a launcher, cancelled | gang head_ready=1 epoch 1 | UNFINISHED
      rank 0 under a launcher, killed | gang head_ready=1 DRIVER_RC=143 epoch 1 | UNFINISHED
      rank 0 under a launcher, whole | gang head_ready=1 DRIVER_RC=0 epoch 1 | FINISHED
      a whole run | This pod p/1 has been submitted to SLURM node n1. End of script, highest exit code 0... done | FINISHED
      """)
  void findsLinesAcrossChunks(String story, String log, LogEvidence expected) {
    ScriptLines lines = new ScriptLines("main");

    for (byte each : log.getBytes(StandardCharsets.UTF_8)) {
      lines.read(new byte[] {each});
    }

    assertThat(lines.evidence()).isEqualTo(expected);
  }
}
