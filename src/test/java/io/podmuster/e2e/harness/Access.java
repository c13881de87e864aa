package io.podmuster.e2e.harness;

import io.podmuster.testing.Scratch;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;

/** Where an API server is, and the bearer token to call it with. */
public record Access(String url, String caPem, String token) {
  public Access withToken(String other) {
    return new Access(url, caPem, other);
  }

  public Path writeKubeconfig() {
    return Scratch.write(
        Scratch.folder("kubeconfig").resolve("config"),
        """
        apiVersion: v1
        kind: Config
        current-context: e2e
        contexts: [{name: e2e, context: {cluster: e2e, user: e2e}}]
        clusters: [{name: e2e, cluster: {server: "%s", certificate-authority-data: "%s"}}]
        users: [{name: e2e, user: {token: "%s"}}]
        """
            .formatted(
                url,
                Base64.getEncoder().encodeToString(caPem.getBytes(StandardCharsets.US_ASCII)),
                token));
  }
}
