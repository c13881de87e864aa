package io.podmuster.offload;

import io.podmuster.offload.plan.LogEvidence;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/**
 * Searches a log, as it arrives, for the lines of the Slurm plugin's job script ({@code prepare.go}
 * and {@code gang.go}, ff7dfd4). The plugin serves them before the container's own output.
 */
final class ScriptLines {
  private static final Pattern BEGUN =
      Pattern.compile(
          " has been submitted to SLURM node |Running in background \\S{1,63} pid \\d|gang head_ready=");

  /** Longer than any of the lines, so that one is found across two chunks. */
  private static final int OVERLAP = 256;

  /** The script writes a few lines for each container and each probe; the rest is the user's. */
  private static final int MOST_BYTES = 64 << 20;

  private final Pattern finished;
  private long bytes;
  private String tail = "";
  private volatile LogEvidence evidence = LogEvidence.EMPTY;

  /**
   * @param lastContainer the script waits for a pod's containers in their order
   */
  ScriptLines(String lastContainer) {
    // A launcher replaces rank 0's own script, so only the job's, with DRIVER_RC, tells of its end.
    finished =
        Pattern.compile(
            "End of script, highest exit code|DRIVER_RC=0|Container "
                + Pattern.quote(lastContainer)
                + " pid \\d{1,10} ended with status");
  }

  /** Returns whether more of the log could change the result. */
  boolean read(byte[] chunk) {
    String text = tail + new String(chunk, StandardCharsets.ISO_8859_1);
    tail = text.substring(Math.max(0, text.length() - OVERLAP));
    if (evidence == LogEvidence.FINISHED || finished.matcher(text).find()) {
      evidence = LogEvidence.FINISHED;
    } else if (evidence == LogEvidence.UNFINISHED || BEGUN.matcher(text).find()) {
      evidence = LogEvidence.UNFINISHED;
    } else if (!text.isBlank()) {
      evidence = LogEvidence.NONE;
    }
    bytes += chunk.length;
    return evidence != LogEvidence.FINISHED && bytes < MOST_BYTES;
  }

  LogEvidence evidence() {
    return evidence;
  }
}
