package io.podmuster.settings;

/** What Podmuster must know of the LWS controller where it stands in for LWS's own webhooks. */
public record LwsSettings(ReplacementGate replacementGate, ControllerProvider provider) {
  static final LwsSettings DEFAULTS =
      new LwsSettings(ReplacementGate.NONE, ControllerProvider.NONE);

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
