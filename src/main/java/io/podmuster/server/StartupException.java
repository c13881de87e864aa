package io.podmuster.server;

import org.jspecify.annotations.Nullable;

/** The server cannot start with what it was given. The message says what to change. */
public final class StartupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  StartupException(String message) {
    super(message);
  }

  StartupException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
