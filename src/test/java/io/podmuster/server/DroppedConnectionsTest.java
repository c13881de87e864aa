package io.podmuster.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.net.impl.ConnectionBase;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class DroppedConnectionsTest {
  private static final String VERTX = ConnectionBase.class.getName();

  @Test
  void onlyTheBareReportOfADroppedConnectionIsLeftOut() {
    assertThat(isLogged(VERTX, "Connection reset")).isFalse();
    assertThat(isLogged(VERTX, "Connection reset by peer")).isFalse();
    assertThat(isLogged(VERTX, "Cannot reserve 65536 bytes of direct buffer memory")).isTrue();
    assertThat(isLogged("io.podmuster.cluster.WorkQueue", "Connection reset")).isTrue();
  }

  private static boolean isLogged(String logger, String message) {
    LogRecord record = new LogRecord(Level.SEVERE, message);
    record.setLoggerName(logger);
    return new DroppedConnections().isLoggable(record);
  }
}
