package io.podmuster.server;

import java.util.Locale;

/** The two admission routes. */
enum WebhookRoute {
  MUTATE,
  VALIDATE;

  private final String label = name().toLowerCase(Locale.ROOT);

  @Override
  public String toString() {
    return label;
  }
}
