package io.podmuster.certs;

import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The CAs that the replicas share. A rotation publishes the next CA, waits, signs with it, waits,
 * and only then withdraws the old one, so that every certificate in use is trusted throughout.
 *
 * @param signer signs serving certificates
 * @param next published, and soon the signer
 * @param retiring still published, for replicas that have not switched yet
 */
record Authorities(Credential signer, Optional<Credential> next, List<X509Certificate> retiring) {
  Authorities {
    retiring = List.copyOf(retiring);
  }

  /**
   * A fresh start. What is trusted today stays so for a while, since a replica may still use it.
   */
  static Authorities first(Credential signer, List<X509Certificate> trusted) {
    return new Authorities(signer, Optional.empty(), trusted);
  }

  boolean isRotating() {
    return next.isPresent() || !retiring.isEmpty();
  }

  Authorities announce(Credential successor) {
    return new Authorities(signer, Optional.of(successor), retiring);
  }

  /** The step that follows once this bundle has been published for the overlap. */
  Authorities advance() {
    return next.map(successor -> first(successor, List.of(signer.certificate())))
        .orElseGet(() -> first(signer, List.of()));
  }

  List<X509Certificate> certificates() {
    return Stream.of(signer.chain(), next.map(Credential::chain).orElse(List.of()), retiring)
        .flatMap(List::stream)
        .toList();
  }

  /** The PEM text for {@code caBundle}. */
  String bundle() {
    return Pem.of(certificates());
  }
}
