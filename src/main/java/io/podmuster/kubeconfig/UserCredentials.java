package io.podmuster.kubeconfig;

import java.time.Instant;

/**
 * What the kubeconfig's user logs in with: a token, a certificate and key in PEM, or both. The rest
 * is empty.
 *
 * @param goodUntil when they are to be read or asked for again
 */
public record UserCredentials(String token, String certificates, String key, Instant goodUntil) {
  /** Keeps the secrets out of logs. */
  @Override
  public String toString() {
    return "UserCredentials";
  }
}
