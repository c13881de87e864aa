package io.podmuster.cluster;

import io.fabric8.kubernetes.client.Config;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the kubeconfig's user logs in with: a token, or a certificate and key in PEM. The rest is
 * empty.
 */
public record UserCredentials(String token, String certificates, String key) {
  public static UserCredentials of(Cluster cluster) {
    return of(cluster.config());
  }

  static UserCredentials of(Config config) {
    String token =
        Stream.of(config.getOauthToken(), config.getAutoOAuthToken())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("");
    return new UserCredentials(
        token.strip(),
        pem(config.getClientCertData(), config.getClientCertFile()),
        pem(config.getClientKeyData(), config.getClientKeyFile()));
  }

  /** Empty without a readable certificate. */
  Optional<String> keyAlgorithm() {
    try {
      return Optional.of(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(
                  new ByteArrayInputStream(certificates.getBytes(StandardCharsets.ISO_8859_1)))
              .getPublicKey()
              .getAlgorithm());
    } catch (CertificateException e) {
      return Optional.empty();
    }
  }

  /** A kubeconfig holds base64, and a credential plugin returns plain PEM. */
  private static String pem(@Nullable String data, @Nullable String file) {
    if (data != null && !data.isEmpty()) {
      return data.contains("-----BEGIN")
          ? data
          : new String(Base64.getMimeDecoder().decode(data), StandardCharsets.ISO_8859_1);
    }
    try {
      return file == null || file.isEmpty()
          ? ""
          : Files.readString(Path.of(file), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new ApiException("cannot read " + file, e);
    }
  }

  /** Keeps the secrets out of logs. */
  @Override
  public String toString() {
    return "UserCredentials";
  }
}
