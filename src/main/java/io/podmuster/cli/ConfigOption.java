package io.podmuster.cli;

import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --config} option, which every command mixes in. */
final class ConfigOption {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The settings file. PODMUSTER_CONFIG_* variables override its keys.")
  private @Nullable Path file;

  @Nullable Path file() {
    return file;
  }

  Settings load() {
    return SettingsLoader.load(file, System.getenv());
  }
}
