package io.podmuster.server;

import io.quarkus.logging.LoggingFilter;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import java.util.regex.Pattern;

/**
 * Vert.x logs each dropped connection as an error with no context. The call that it broke says
 * more.
 */
@LoggingFilter(name = "dropped-connections")
public final class DroppedConnections implements Filter {
  private static final Pattern DROPPED =
      Pattern.compile("Connection reset|Broken pipe|Connection timed out");

  @Override
  public boolean isLoggable(LogRecord record) {
    return !(ConnectionBase.class.getName().equals(record.getLoggerName())
        && DROPPED.matcher(String.valueOf(record.getMessage())).lookingAt());
  }
}
