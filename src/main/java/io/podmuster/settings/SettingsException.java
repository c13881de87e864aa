package io.podmuster.settings;

/** The settings cannot be used. The message names the key. */
public final class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SettingsException(String message) {
    super(message);
  }
}
