package io.podmuster.certs;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/**
 * Mutual TLS: which client certificates pass the handshake, and which of those may send reviews.
 */
public final class ClientTrust implements X509TrustManager {
  private final Path file;
  private final List<String> names;
  private final FailureCounter failures;
  private volatile X509TrustManager trusted;
  private String loaded;

  /** Throws {@link CertificateProblem} unless the file holds a CA. */
  public ClientTrust(Path file, List<String> names, MeterRegistry meters) {
    this.file = file;
    this.names = List.copyOf(names);
    this.failures = new FailureCounter(meters, "client-ca", "Keeping the last good client CA");
    this.loaded = Pem.read(file);
    this.trusted = trusting(Pem.certificates(loaded, file.toString()));
  }

  /** A trust manager with exactly these anchors. */
  static X509TrustManager trusting(List<X509Certificate> anchors) {
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (X509Certificate anchor : anchors) {
        store.setCertificateEntry("ca-" + store.size(), anchor);
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return (X509TrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException e) {
      throw new CertificateProblem("cannot build a trust store: " + e.getMessage(), e);
    }
  }

  public void reload() {
    failures.guard(
        () -> {
          String text = Pem.read(file);
          if (!text.equals(loaded)) {
            trusted = trusting(Pem.certificates(text, file.toString()));
            loaded = text;
          }
        });
  }

  public boolean maySendReviews(SSLSession session) {
    try {
      X500Name subject =
          X500Name.getInstance(
              ((X509Certificate) session.getPeerCertificates()[0])
                  .getSubjectX500Principal()
                  .getEncoded());
      return names.isEmpty()
          || Arrays.stream(subject.getRDNs(BCStyle.CN))
              .anyMatch(
                  name ->
                      !name.isMultiValued()
                          && names.contains(name.getFirst().getValue().toString()));
    } catch (SSLPeerUnverifiedException e) {
      return false;
    }
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    trusted.checkClientTrusted(chain, authType);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("these CAs vouch for clients only");
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return trusted.getAcceptedIssuers();
  }
}
