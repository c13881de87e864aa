package io.podmuster.settings;

import java.util.List;

/**
 * What Podmuster may conclude from the cluster's nodes.
 *
 * @param harmlessWebhooks the ends of the names of mutating webhooks and policies that leave a
 *     pod's requests, selectors and tolerations alone
 */
public record FitSettings(NodeSupply nodes, List<String> harmlessWebhooks) {
  static final FitSettings DEFAULTS = new FitSettings(NodeSupply.AUTO, List.of());

  public enum NodeSupply {
    /** Nothing is said where nodes can still appear, and nothing is denied. */
    AUTO,
    /** The administrator says that none can. */
    FIXED,
    OFF
  }

  public FitSettings {
    harmlessWebhooks = List.copyOf(harmlessWebhooks);
  }
}
