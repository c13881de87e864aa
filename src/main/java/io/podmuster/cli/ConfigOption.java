package io.podmuster.cli;

import io.podmuster.BuiltIns;
import io.podmuster.judge.Policy;
import io.podmuster.kube.ClusterView;
import io.podmuster.model.Context;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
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

  /** Also warns of rule ids that name no rule, since a misspelt one would do nothing. */
  Context loadForJudging(PrintWriter err) {
    Context context = load();
    for (String id : Policy.unknownRules(context.registry(), context.settings())) {
      err.println(
          "podmuster: warning: the settings name \"" + Printable.of(id) + "\", which is no rule");
    }
    return context;
  }

  /** The settings and the kinds that they make known, with no cluster yet. */
  Context load() {
    Settings settings = SettingsLoader.load(file, System.getenv());
    return new Context(BuiltIns.registry(settings), settings, ClusterView.BLIND);
  }
}
