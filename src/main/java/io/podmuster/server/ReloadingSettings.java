package io.podmuster.server;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.podmuster.BuiltIns;
import io.podmuster.judge.Policy;
import io.podmuster.model.Registry;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsException;
import io.podmuster.settings.SettingsLoader;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The settings in force. A file that cannot be used leaves the last good ones in place. */
@Singleton
final class ReloadingSettings implements Supplier<Settings> {
  private static final Logger LOG = Logger.getLogger(ReloadingSettings.class);

  private final @Nullable Path file;
  private final Registry registry;
  private volatile Settings current;
  private volatile String problem = "";
  private String lastText = "";

  ReloadingSettings(ServeOptions options, Settings first, Registry registry, MeterRegistry meters) {
    this.registry = registry;
    this.file = options.config();
    this.current = first;
    warnOfUnknownRules(first);
    Gauge.builder("podmuster.settings.valid", () -> problem.isEmpty() ? 1 : 0)
        .description(
            "0 while the settings file cannot be used and the last good settings are in force")
        .register(meters);
  }

  @Override
  public Settings get() {
    return current;
  }

  /** Reads the file by content, since a ConfigMap volume swaps it through symbolic links. */
  void reload() {
    if (file == null) {
      return;
    }
    try {
      String text = Files.readString(file);
      // An editor that truncates before it writes would otherwise switch the defaults on for a
      // moment.
      if (text.isEmpty() && !lastText.isEmpty()) {
        throw new SettingsException("the file is empty; write {} to get the defaults");
      }
      if (!text.equals(lastText)) {
        adopt(SettingsLoader.parse(text, System.getenv()));
        lastText = text;
      }
      problem = "";
    } catch (IOException e) {
      keepLastGood("it cannot be read (" + e.getClass().getSimpleName() + ")");
    } catch (SettingsException e) {
      keepLastGood(String.valueOf(e.getMessage()));
    }
  }

  private void adopt(Settings next) {
    // A file that the next start would refuse is refused now.
    BuiltIns.registry(next);
    Settings before = current;
    if (next.equals(before)) {
      return;
    }
    current = next;
    LOG.infof("Reloaded the settings from %s", file);
    warnOfUnknownRules(next);
    if (!next.server().equals(before.server())
        || !next.kinds().equals(before.kinds())
        || !next.certificates().equals(before.certificates())) {
      LOG.warn("Changes under `server`, `kinds` and `certificates` take effect at the next start");
    }
  }

  private void keepLastGood(String why) {
    if (!why.equals(problem)) {
      LOG.errorf("Keeping the last good settings, because %s cannot be used: %s", file, why);
    }
    problem = why;
  }

  private void warnOfUnknownRules(Settings settings) {
    Policy.unknownRules(registry, settings)
        .forEach(
            id ->
                LOG.warnf(
                    "The settings name %s, but this release has no such rule, so that entry does nothing",
                    id));
  }
}
