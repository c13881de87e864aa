package io.podmuster.certs;

import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Serves {@code tls.crt} and {@code tls.key} from a folder, and keeps the last good pair. */
public final class CertificateFiles {
  private record Texts(String certificates, String key) {
    static Texts in(Path folder) {
      return new Texts(Pem.read(folder.resolve("tls.crt")), Pem.read(folder.resolve("tls.key")));
    }

    Credential parse() {
      Credential credential = Credential.parse(certificates, "tls.crt", key, "tls.key");
      if (credential.expiry().isBefore(Instant.now())) {
        throw new CertificateProblem("tls.crt expired at " + credential.expiry());
      }
      return credential;
    }
  }

  private final Path folder;
  private final ServingIdentity identity;
  private final FailureCounter failures;
  private @Nullable Texts served;

  public CertificateFiles(Path folder, ServingIdentity identity, MeterRegistry meters) {
    this.folder = folder;
    this.identity = identity;
    this.failures = new FailureCounter(meters, "files", "Keeping the last good certificate");
  }

  /** Throws {@link CertificateProblem} unless the folder holds a usable pair. */
  public static Credential read(Path folder) {
    return Texts.in(folder).parse();
  }

  public void reload() {
    failures.guard(
        () -> {
          Texts now = Texts.in(folder);
          if (!now.equals(served)) {
            identity.use(now.parse());
            served = now;
          }
        });
  }
}
