package io.podmuster.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.judge.Examples;
import io.podmuster.testing.Command;
import io.podmuster.testing.Daemon;
import io.podmuster.testing.Identity;
import io.podmuster.testing.ManagementClient;
import io.podmuster.testing.Reviews;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.WebhookClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistIT {
  @Test
  void theArchiveChecksAndServesFromAnyFolderAndThroughALink(@TempDir Path folder)
      throws IOException {
    String archive = archiveOfACheckoutWithAKey();
    assertThat(Command.run("tar", "-tzf", archive).succeeded())
        .contains("certs/kustomization.yaml")
        .doesNotContain(".key");
    Path home = Files.createDirectory(folder.resolve("with space"));
    Command.run("tar", "-xzf", archive, "-C", home.toString(), "--strip-components=1").succeeded();
    String link =
        Files.createSymbolicLink(
                folder.resolve("kubectl-podmuster"), Path.of("with space/bin/kubectl-podmuster"))
            .toString();
    String bad = Examples.of("dra.dangling-claim").bad();

    Command check =
        Command.run(
            List.of("sh", "-c", "cd / && exec \"$0\" podmuster check -", Command.tool("kubectl")),
            Map.of(
                "PATH",
                folder + ":" + System.getenv("PATH"),
                "PODMUSTER_JAVA_OPTS",
                "-Xlog:class+load:file=" + folder.resolve("classes")),
            bad);

    assertThat(check.exitCode()).isEqualTo(1);
    assertThat(check.out()).contains("dra.dangling-claim");
    assertThat(check.err()).doesNotContain("arning");
    assertThat(Files.readAllLines(folder.resolve("classes")))
        .filteredOn(line -> line.contains("] io.quarkus."))
        .isEmpty();

    Identity serving = Identity.generate();
    int port = Scratch.freePort();
    int managementPort = Scratch.freePort();
    List<String> serve =
        List.of(
            "sh",
            "-c",
            "cd / && exec \"$0\" \"$@\"",
            link,
            "serve",
            "--no-cluster",
            "--bind=127.0.0.1",
            "--port=" + port,
            "--management-port=" + managementPort,
            "--tls-dir=" + serving.writeTo(folder));
    try (Daemon server = new Daemon("dist", serve, Map.of())) {
      server.await(
          "readiness", () -> new ManagementClient(managementPort).text("/readyz").isPresent());
      JsonNode answer =
          new WebhookClient(port, Identity.trusting(serving.certificate()))
              .post("/validate", Reviews.toCreate(bad))
              .succeeded();
      assertThat(answer.at("/response/status/message").asText()).contains("[dra.dangling-claim]");
    }
  }

  @Test
  void commandsStartFromTheirClassData(@TempDir Path home) throws IOException {
    Command.run(
            "tar",
            "-xzf",
            archiveOfACheckoutWithAKey(),
            "-C",
            home.toString(),
            "--strip-components=1")
        .succeeded();
    String launcher = home.resolve("bin/podmuster").toString();
    Command.run(List.of(launcher, "--version"), Map.of("PODMUSTER_WRITE_ARCHIVE", "1"), "")
        .succeeded();
    Map<String, String> logged = Map.of("PODMUSTER_JAVA_OPTS", "-Xlog:class+load:stdout");
    String shared = " source: shared objects file";

    assertThat(Command.run(List.of(launcher, "check", "examples"), logged, "").out())
        .contains("io.podmuster.judge.Judge" + shared);
    assertThat(
            Command.run(
                    List.of(launcher, "--version"),
                    Map.of(
                        "PODMUSTER_JAVA_OPTS",
                        "-XX:SharedArchiveFile=own.jsa -XX:+PrintFlagsFinal"),
                    "")
                .out())
        .containsPattern("SharedArchiveFile += own.jsa");
  }

  private static String archiveOfACheckoutWithAKey() throws IOException {
    Path key = Files.createTempFile(Files.createDirectories(Path.of("certs/dev")), "test", ".key");
    try {
      return Command.run(List.of("scripts/dist"), Map.of("PODMUSTER_NO_BUILD", "1"), "")
          .succeeded()
          .strip();
    } finally {
      Files.delete(key);
    }
  }
}
