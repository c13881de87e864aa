package io.podmuster.kubeconfig;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedKeyManager;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.jspecify.annotations.Nullable;

/** Turns PEM text into what TLS needs. */
final class TlsManagers {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

  private TlsManagers() {}

  /** The cluster's authorities alone, as in kubectl, or the system's if it names none. */
  static TrustManager[] trust(KubeconfigField cluster, String authorities) {
    KubeconfigField insecure = cluster.get("insecure-skip-tls-verify");
    boolean trustsAll = insecure.isTrue();
    if (trustsAll && !authorities.isEmpty()) {
      throw insecure.problem("cannot be set together with certificate-authority");
    }
    try {
      if (authorities.isEmpty()) {
        return SSLUtils.trustManagers(null, null, trustsAll, null, null);
      }
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      for (X509Certificate authority : certificates(authorities)) {
        store.setCertificateEntry("ca-" + store.size(), authority);
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store);
      return factory.getTrustManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw cluster.get("certificate-authority").problem("holds no readable PEM certificate");
    }
  }

  /** None without a certificate. */
  static KeyManager[] identity(UserCredentials credentials, KubeconfigField source) {
    if (credentials.certificates().isEmpty()) {
      return new KeyManager[0];
    }
    try {
      List<X509Certificate> chain = certificates(credentials.certificates());
      PrivateKey key = key(credentials.key(), chain.get(0).getPublicKey().getAlgorithm());
      return new KeyManager[] {new AlwaysPresented(key, chain)};
    } catch (GeneralSecurityException | IOException | IllegalStateException e) {
      throw source.problem("gives no readable PEM certificate with its unencrypted key");
    }
  }

  /** Other blocks are passed over, since one file may hold a certificate and its key. */
  private static List<X509Certificate> certificates(String pem) throws CertificateException {
    List<X509Certificate> found = new ArrayList<>();
    CertificateFactory factory = CertificateFactory.getInstance("X.509");
    for (Matcher block = CERTIFICATE.matcher(pem); block.find(); ) {
      byte[] text = block.group().getBytes(StandardCharsets.ISO_8859_1);
      found.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(text)));
    }
    if (found.isEmpty()) {
      throw new CertificateException("none found");
    }
    return found;
  }

  private static PrivateKey key(String pem, String algorithm)
      throws IOException, GeneralSecurityException {
    try (PEMParser parser = new PEMParser(new StringReader(pem))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        Object content = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
        if (content instanceof PrivateKeyInfo key) {
          return KeyFactory.getInstance(algorithm)
              .generatePrivate(new PKCS8EncodedKeySpec(key.getEncoded()));
        }
      }
    }
    throw new IOException("none found");
  }

  /**
   * Java holds back a certificate whose issuer the server does not list, and the request would then
   * be anonymous. kubectl presents it, and is refused.
   */
  private static final class AlwaysPresented extends X509ExtendedKeyManager {
    private final PrivateKey key;
    private final List<X509Certificate> chain;

    AlwaysPresented(PrivateKey key, List<X509Certificate> chain) {
      this.key = key;
      this.chain = chain;
    }

    @Override
    public String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
      return "user";
    }

    @Override
    public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
      return "user";
    }

    @Override
    public String[] getClientAliases(String type, Principal[] issuers) {
      return new String[] {"user"};
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return chain.toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
      return key;
    }

    @Override
    public String[] getServerAliases(String type, Principal[] issuers) {
      return new String[0];
    }

    @Override
    public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
      return null;
    }
  }
}
