package io.podmuster.server;

import io.podmuster.BuiltIns;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes beans of what the command line has read before Quarkus starts. */
final class Launch {
  private static volatile @Nullable ServeOptions options;
  private static volatile @Nullable Settings settings;

  static void prepare(ServeOptions given, Settings loaded) {
    options = given;
    settings = loaded;
  }

  @Produces
  @Singleton
  static ServeOptions options() {
    return prepared(options);
  }

  /** For the keys that are read once. {@link ReloadingSettings} follows the file. */
  @Produces
  @Singleton
  static Settings settingsAtStart() {
    return prepared(settings);
  }

  @Produces
  @Singleton
  static Registry registry(Settings settings) {
    return BuiltIns.registry(settings);
  }

  private static <T> T prepared(@Nullable T value) {
    return Objects.requireNonNull(value, "the server starts through `podmuster serve`");
  }
}
