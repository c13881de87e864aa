package io.podmuster.settings;

/**
 * How findings are enforced.
 *
 * @param warnOnly caps every finding at a warning, for a safe first install
 */
public record PolicySettings(boolean warnOnly) {
  static final PolicySettings DEFAULTS = new PolicySettings(false);
}
