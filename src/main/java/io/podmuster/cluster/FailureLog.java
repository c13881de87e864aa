package io.podmuster.cluster;

import java.time.InstantSource;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.NullMarked;

/** Logs what will be retried, in lines whose number and length no webhook's answer can raise. */
@NullMarked
public final class FailureLog {
  private static final int LINES_A_MINUTE = 120;
  private static final int LINES_PER_SUBJECT = 4;
  private static final Pattern LINE_BREAKS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

  private final Logger log;
  private final MessageQuota quota =
      new MessageQuota(InstantSource.system(), LINES_A_MINUTE, LINES_PER_SUBJECT);

  public FailureLog(Class<?> source) {
    this.log = Logger.getLogger(source);
  }

  /** Logs only the 1st, 2nd, 4th, 8th... failure in a row. */
  public void refused(String namespace, String subject, int count, String answer) {
    if (isDue(namespace, subject, count)) {
      log.warnf(
          "%s failed %d times, and will be retried: %s",
          subject, count, LINE_BREAKS.matcher(Events.clip(answer)).replaceAll(" "));
    }
  }

  void crashed(String namespace, String subject, int count, RuntimeException bug) {
    if (isDue(namespace, subject, count)) {
      log.errorf(bug, "%s failed, and will be retried", subject);
    }
  }

  private boolean isDue(String namespace, String subject, int count) {
    return Integer.bitCount(count) == 1 && quota.take(namespace, subject);
  }
}
