package io.podmuster.certs;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * What a client trusts and presents, as PEM text, so that a changed file shows. Empty authorities
 * mean the system's. Methods throw {@link CertificateProblem}.
 */
public record ClientTls(String authorities, String certificates, String key) {
  /** An empty name stands for no file. */
  public static ClientTls read(String caFile, String certFile, String keyFile) {
    return new ClientTls(read(caFile), read(certFile), read(keyFile));
  }

  public SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          certificates.isEmpty() ? null : keyManagers(),
          authorities.isEmpty()
              ? null
              : new TrustManager[] {
                ClientTrust.trusting(Pem.certificates(authorities, "the CA file"))
              },
          null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new CertificateProblem("cannot set up TLS (" + e.getClass().getSimpleName() + ")", e);
    }
  }

  private KeyManager[] keyManagers() throws GeneralSecurityException, IOException {
    Credential credential =
        Credential.parse(certificates, "the certificate file", key, "the key file");
    char[] noPassword = {};
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "client", credential.key(), noPassword, credential.chain().toArray(X509Certificate[]::new));
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, noPassword);
    return factory.getKeyManagers();
  }

  private static String read(String file) {
    if (file.isEmpty()) {
      return "";
    }
    String text = Pem.read(Path.of(file));
    if (text.isEmpty()) {
      // Taken as "no file", an empty one would widen the trust to the system's authorities.
      throw new CertificateProblem(file + " is empty");
    }
    return text;
  }

  /** Keeps the key out of logs. */
  @Override
  public String toString() {
    return "ClientTls";
  }
}
