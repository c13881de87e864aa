package io.podmuster.settings;

import java.util.List;
import java.util.Map;

/** The interLink endpoints by name. Offloading is off while there is none. */
public record OffloadSettings(Map<String, Endpoint> endpoints) {
  static final OffloadSettings DEFAULTS = new OffloadSettings(Map.of());

  public OffloadSettings {
    endpoints = Map.copyOf(endpoints);
  }

  /** One interLink API server, and the namespaces that may use it. */
  public record Endpoint(String url, List<String> namespaces) {
    static final Endpoint DEFAULTS = new Endpoint("", List.of());

    public Endpoint {
      namespaces = List.copyOf(namespaces);
    }
  }
}
