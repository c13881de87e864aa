package io.podmuster.e2e.harness;

import io.podmuster.testing.Daemon;
import io.podmuster.testing.Identity;
import io.podmuster.testing.ManagementClient;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A class-data archive for the replicas of the tests, which halves each of their many starts. */
final class SharedClasses {
  /** Empty outside the tests, since the benchmark measures a start as it is shipped. */
  static final String JAVA_OPTION =
      Boolean.getBoolean("e2e.shareClasses") ? "-XX:SharedArchiveFile=" + write() : "";

  private SharedClasses() {}

  private static Path write() {
    Path folder = Identity.generate().writeTo(Scratch.folder("classes"));
    Path archive = folder.resolve("serve.jsa");
    ManagementClient management = new ManagementClient(Scratch.freePort());
    Daemon server =
        new Daemon(
            "classes",
            List.of(
                Replica.launcher(),
                "serve",
                "--no-cluster",
                "--bind=127.0.0.1",
                "--port=" + Scratch.freePort(),
                "--management-port=" + management.port(),
                "--tls-dir=" + folder),
            Map.of(
                "PODMUSTER_NO_BUILD", "1",
                "PODMUSTER_CONFIG_SERVER_SHUTDOWN_DELAY", "0s",
                "PODMUSTER_JAVA_OPTS", "-XX:ArchiveClassesAtExit=" + archive));
    server.await("readiness", () -> management.text("/readyz").isPresent());
    server.signal("TERM");
    server.awaitExit();
    return archive;
  }
}
