package io.podmuster.settings;

import java.util.List;
import java.util.Map;

/**
 * The settings file, which every command shares. Each record component is a key; a new key is a new
 * component with its default in that section's {@code DEFAULTS}.
 *
 * @param rules severity by rule id
 * @param kinds workload kinds beside the built-in ones
 */
public record Settings(
    Map<String, Severity> rules,
    PolicySettings policy,
    GangSettings gang,
    GangFlagSettings gangFlags,
    List<KindDeclaration> kinds,
    LwsSettings lws,
    TrainerSettings trainer,
    QueueSettings queue,
    FitSettings fit,
    OffloadSettings offload,
    CertificateSettings certificates,
    ServerSettings server) {
  public static final Settings DEFAULTS =
      new Settings(
          Map.of(),
          PolicySettings.DEFAULTS,
          GangSettings.DEFAULTS,
          GangFlagSettings.DEFAULTS,
          List.of(),
          LwsSettings.DEFAULTS,
          TrainerSettings.DEFAULTS,
          QueueSettings.DEFAULTS,
          FitSettings.DEFAULTS,
          OffloadSettings.DEFAULTS,
          CertificateSettings.DEFAULTS,
          ServerSettings.DEFAULTS);

  public Settings {
    rules = Map.copyOf(rules);
    kinds = List.copyOf(kinds);
  }

  public Settings withGangFlags(GangFlagSettings flags) {
    return new Settings(
        rules, policy, gang, flags, kinds, lws, trainer, queue, fit, offload, certificates, server);
  }

  /** The same facts about the cluster, with every rule at its own severity. */
  public Settings withoutPolicy() {
    return new Settings(
        Map.of(),
        PolicySettings.DEFAULTS,
        gang,
        gangFlags,
        kinds,
        lws,
        trainer,
        queue,
        fit,
        offload,
        certificates,
        server);
  }
}
