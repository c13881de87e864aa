package io.podmuster.kubeconfig;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The credentials of a kubeconfig's user, kept until they expire or the API server refuses them.
 */
public final class Login {
  /** The kubelet replaces a token file minutes before the token expires. */
  private static final Duration REREAD_FILES = Duration.ofMinutes(1);

  private final KubeconfigField origin;
  private final Supplier<UserCredentials> source;
  private @Nullable UserCredentials current;

  private Login(KubeconfigField origin, Supplier<UserCredentials> source) {
    this.origin = origin;
    this.source = source;
  }

  static Login of(String name, KubeconfigField user, ApiServer server) {
    for (String key : List.of("username", "password")) {
      if (user.get(key).isSet()) {
        throw user.get(key)
            .problem(
                "an API server ignores basic authentication; remove it, and use a token or a certificate");
      }
    }
    KubeconfigField exec = user.get("exec");
    KubeconfigField provider = user.get("auth-provider");
    if (exec.isSet() && provider.isSet()) {
      throw exec.problem("cannot be set together with auth-provider");
    }
    boolean hasToken = user.get("token").isSet() || user.get("tokenFile").isSet();
    boolean hasCertificate =
        user.get("client-certificate").isSet() || user.get("client-certificate-data").isSet();
    boolean hasAny = hasToken || hasCertificate || exec.isSet() || provider.isSet();
    if (!hasAny && !server.isPlainHttp()) {
      throw user.problem("has no token, tokenFile, client-certificate, exec or auth-provider");
    }
    if (hasAny && server.isPlainHttp() && !server.isOnThisMachine()) {
      throw server
          .entry()
          .get("server")
          .problem("must start with https://, since it is sent credentials");
    }
    // As in kubectl, what is written down comes before a plugin.
    if (exec.isSet() && !hasToken && !hasCertificate) {
      return new Login(exec, new ExecPlugin(exec, server)::run);
    }
    Supplier<String> token =
        provider.isSet() && !hasToken
            ? new OidcProvider(name, user, server)::token
            : () -> writtenToken(user);
    return new Login(user.get("client-certificate"), () -> written(user, token.get()));
  }

  /** May run the credential plugin, for as long as its user takes to log in. */
  public synchronized UserCredentials credentials() {
    if (current == null || Instant.now().isAfter(current.goodUntil())) {
      current = source.get();
    }
    return current;
  }

  /** Makes the next call get new credentials, unless another caller has seen to that. */
  public synchronized void refused(UserCredentials used) {
    if (used.equals(current)) {
      current = null;
    }
  }

  /** What presents the certificate among these credentials in TLS. */
  public KeyManager[] keyManagers(UserCredentials credentials) {
    return TlsManagers.identity(credentials, origin);
  }

  private static UserCredentials written(KubeconfigField user, String token) {
    String certificates = user.pem("client-certificate");
    String key = certificates.isEmpty() ? "" : user.pem("client-key");
    if (!certificates.isEmpty() && key.isEmpty()) {
      throw user.get("client-key").problem("is needed with client-certificate");
    }
    if (certificates.isEmpty() && user.get("client-certificate-data").isSet()) {
      throw user.get("client-certificate-data").problem("is empty");
    }
    return new UserCredentials(token, certificates, key, Instant.now().plus(REREAD_FILES));
  }

  private static String writtenToken(KubeconfigField user) {
    KubeconfigField file = user.get("tokenFile");
    if (file.isSet()) {
      return checkedToken(file.readFile(), file);
    }
    KubeconfigField token = user.get("token");
    return token.isSet() ? checkedToken(token.text(), token) : "";
  }

  /** The API server would take a blank token for none. */
  static String checkedToken(String text, KubeconfigField origin) {
    String token = text.strip();
    if (!token.matches("[!-~]+")) {
      throw origin.problem("gives no token: it must be one word of printable ASCII");
    }
    return token;
  }
}
