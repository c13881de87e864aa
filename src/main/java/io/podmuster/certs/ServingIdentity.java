package io.podmuster.certs;

import io.micrometer.core.instrument.MeterRegistry;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.EdECKey;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The certificate that the server presents. Open connections outlive a change. */
public final class ServingIdentity {
  private static final Logger LOG = Logger.getLogger(ServingIdentity.class);

  /**
   * A handshake asks for key and chain in two calls, and must get a pair even if a change falls
   * between.
   */
  private record State(long generation, Credential current, Credential previous) {
    Credential of(String alias) {
      return alias.equals(Long.toString(generation)) ? current : previous;
    }
  }

  private volatile @Nullable State state;

  public ServingIdentity(MeterRegistry meters) {
    ExpiryMetric.export(meters, "serving", this::current);
  }

  public Optional<Credential> current() {
    return Optional.ofNullable(state).map(State::current);
  }

  /** Whether there is a certificate that has not expired. */
  public boolean isValid() {
    return current().filter(now -> now.expiry().isAfter(Instant.now())).isPresent();
  }

  synchronized void use(Credential next) {
    State before = state;
    state =
        before == null
            ? new State(0, next, next)
            : new State(before.generation() + 1, next, before.current());
    LOG.infof("Serving the certificate %s", next);
  }

  public X509ExtendedKeyManager keyManager() {
    return new Keys();
  }

  private final class Keys extends X509ExtendedKeyManager {
    @Override
    public @Nullable String chooseEngineServerAlias(
        String keyType, Principal[] issuers, SSLEngine engine) {
      return alias(keyType);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
      return alias(keyType);
    }

    private @Nullable String alias(String keyType) {
      State now = state;
      return now != null && fits(now.current().key(), keyType)
          ? Long.toString(now.generation())
          : null;
    }

    /** Native TLS can serve an Ed25519 key, but only ever asks for RSA or EC. */
    private static boolean fits(PrivateKey key, String keyType) {
      return key.getAlgorithm().equals(keyType) || (key instanceof EdECKey && keyType.equals("EC"));
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return Objects.requireNonNull(state).of(alias).chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
      return Objects.requireNonNull(state).of(alias).key();
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
      return Stream.ofNullable(alias(keyType)).toArray(String[]::new);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
      return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(
        String[] keyTypes, Principal[] issuers, Socket socket) {
      return null;
    }
  }
}
