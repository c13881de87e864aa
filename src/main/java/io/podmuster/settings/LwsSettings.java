package io.podmuster.settings;

/**
 * What Podmuster must know of the LWS controller where it stands in for LWS's own webhooks.
 *
 * @param standIn true unless stated otherwise once the settings have an {@code lws} section
 */
public record LwsSettings(
    boolean standIn, ReplacementGate replacementGate, ControllerProvider provider) {
  static final LwsSettings DEFAULTS =
      new LwsSettings(false, ReplacementGate.NONE, ControllerProvider.NONE);

  /**
   * Which leaders the controller expects behind its gate: none in 0.10, Hash ones in 0.11, later
   * all.
   */
  public enum ReplacementGate {
    NONE,
    HASH,
    ALL
  }

  /** The controller's {@code gangSchedulingManagement.schedulerProvider}. */
  public enum ControllerProvider {
    NONE,
    KUBERNETES,
    VOLCANO
  }
}
