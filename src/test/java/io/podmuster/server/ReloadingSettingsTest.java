package io.podmuster.server;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podmuster.settings.SettingsLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReloadingSettingsTest {
  private static final String WARN_ONLY = "policy: {warnOnly: true}";

  private final MeterRegistry meters = new SimpleMeterRegistry();
  private Path file;
  private ReloadingSettings settings;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    file = Files.writeString(folder.resolve("settings.yaml"), WARN_ONLY);
    ServeOptions options = new ServeOptions("127.0.0.1", 8443, 8080, null, null, true, file);
    settings = new ReloadingSettings(options, SettingsLoader.parse(WARN_ONLY), REGISTRY, meters);
    settings.reload();
  }

  @Test
  void adoptsAChangeEvenWithARuleOfAnotherRelease() throws IOException {
    rewrite("rules: {dra.from-the-future: warn}");

    assertThat(settings.get())
        .isEqualTo(SettingsLoader.parse("rules: {dra.from-the-future: warn}"));
    assertThat(valid()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"policy: {warnOnyl: false}", "policy: [", ""})
  void keepsTheLastGoodSettingsUntilTheFileIsMended(String broken) throws IOException {
    rewrite(broken);
    assertThat(settings.get().policy().warnOnly()).isTrue();
    assertThat(valid()).isZero();

    rewrite(WARN_ONLY);
    assertThat(valid()).isEqualTo(1);
  }

  @Test
  void survivesTheLossOfTheFile() throws IOException {
    Files.delete(file);
    settings.reload();

    assertThat(settings.get().policy().warnOnly()).isTrue();
    assertThat(valid()).isZero();
  }

  private void rewrite(String text) throws IOException {
    Files.writeString(file, text);
    settings.reload();
  }

  private double valid() {
    return meters.get("podmuster.settings.valid").gauge().value();
  }
}
