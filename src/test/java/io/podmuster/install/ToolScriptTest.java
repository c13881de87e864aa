package io.podmuster.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Command;
import io.podmuster.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The download path of scripts/tool, with a release made here and named by a file: address. */
class ToolScriptTest {
  @TempDir Path folder;

  private String checksum;

  @BeforeEach
  void publishARelease() throws IOException, NoSuchAlgorithmException {
    Files.createDirectories(folder.resolve("release/linux"));
    assertThat(
            Files.writeString(folder.resolve("release/linux/helm"), "released")
                .toFile()
                .setExecutable(true))
        .isTrue();
    Command.run("tar", "-czf", folder + "/helm.tar.gz", "-C", folder.toString(), "release")
        .succeeded();
    checksum =
        HexFormat.of()
            .formatHex(
                MessageDigest.getInstance("SHA-512")
                    .digest(Files.readAllBytes(folder.resolve("helm.tar.gz"))));
    Files.copy(Path.of("scripts/tool"), folder.resolve("tool"));
    // A conda that fails, ahead of any real one.
    assertThat(
            Files.writeString(folder.resolve("micromamba"), "#!/bin/sh\nexit 1\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  @Test
  void withoutCondaThePinnedReleaseIsInstalledOnce() throws IOException {
    Path installed = Path.of(tool("helm", checksum, "").succeeded().strip());
    Files.delete(folder.resolve("helm.tar.gz"));

    assertThat(installed).startsWith(folder.resolve("cache")).hasContent("released");
    assertThat(tool("helm", checksum, "").succeeded().strip()).isEqualTo(installed.toString());
  }

  @Test
  void aReleaseWithAnotherChecksumIsNotInstalled() {
    Command failed = tool("helm", "0".repeat(64), "");

    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.err()).contains("does not match its checksum");
    assertThat(folder.resolve("cache"))
        .satisfies(
            cache ->
                assertThat(Command.run("find", cache.toString(), "-type", "f").out()).isEmpty());
  }

  @Test
  void aProgramThatCannotBeHadIsAnError() {
    assertThat(tool("etcd", checksum, "").err())
        .contains("no release of etcd is pinned", "KUBEBUILDER_ASSETS");
  }

  @Test
  void kubebuilderAssetsComeFirst() {
    assertThat(tool("helm", checksum, folder + "/release/linux").succeeded().strip())
        .isEqualTo(folder + "/release/linux/helm");
  }

  private Command tool(String name, String pinned, String assets) {
    Scratch.write(
        folder.resolve("releases.txt"),
        Stream.of("linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64")
            .map(
                platform ->
                    "kubernetes-helm %s %s %s\n"
                        .formatted(platform, pinned, folder.resolve("helm.tar.gz").toUri()))
            .collect(Collectors.joining()));
    return Command.run(
        List.of("bash", folder + "/tool", name),
        Map.of(
            "PODMUSTER_TOOLS",
            folder + "/cache",
            "KUBEBUILDER_ASSETS",
            assets,
            "PATH",
            folder + ":" + System.getenv("PATH")),
        "");
  }
}
