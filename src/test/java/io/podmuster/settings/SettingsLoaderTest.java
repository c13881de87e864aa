package io.podmuster.settings;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.schedulers.volcano.Volcano;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsLoaderTest {
  @Test
  void aFileIsLaidOverTheDefaults() {
    Settings settings =
        SettingsLoader.parse(
            "{rules: {a.b: off, c.d: audit}, gang: {schedulers: {default-scheduler: coscheduling}}, trainer: {version: 2.10}}");

    assertThat(settings.rules())
        .containsOnly(entry("a.b", Severity.OFF), entry("c.d", Severity.AUDIT));
    assertThat(REGISTRY.schedulers().providerOf("default-scheduler", settings))
        .contains(Coscheduling.SCHEDULER);
    assertThat(REGISTRY.schedulers().providerOf("volcano", settings)).contains(Volcano.SCHEDULER);
    assertThat(settings.trainer().version()).isEqualTo("2.10");
    assertThat(settings.lws()).isEqualTo(Settings.DEFAULTS.lws());
  }

  @Test
  void variablesWinOverTheFileAndThoseOfKubernetesAreIgnored() {
    Settings settings =
        SettingsLoader.parse(
            "lws: {replacementGate: all}",
            Map.of(
                "PODMUSTER_CONFIG_LWS_REPLACEMENT_GATE",
                "hash",
                "PODMUSTER_CONFIG_RULES_DRA_DANGLING_CLAIM",
                "warn",
                "PODMUSTER_CONFIG_GANG_SCHEDULERS",
                "{mine: volcano}",
                "PODMUSTER_CONFIG_GANG_FLAGS_MPI_OPERATOR",
                "volcano",
                "PODMUSTER_PORT",
                "tcp://127.0.0.1:443"));

    assertThat(settings.lws().replacementGate()).isEqualTo(LwsSettings.ReplacementGate.HASH);
    assertThat(settings.rules()).containsOnly(entry("dra.dangling-claim", Severity.WARN));
    assertThat(settings.gangFlags().mpiOperator()).isEqualTo("volcano");
    assertThat(REGISTRY.schedulers().providerOf("mine", settings)).contains(Volcano.SCHEDULER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gang: {scheduler: {}} | gang.scheduler: unknown setting
      rules: {a.b: block} | rules[a.b]: must be one of off, audit, warn, deny, not "block"
      queue: {required: maybe} | queue.required: must be true or false
      [a] | the file: must be a map
      {lws: {}, lws: {}} | settings: not valid YAML: Duplicate field
      """)
  void badInputIsNamed(String yaml, String message) {
    assertThatThrownBy(() -> SettingsLoader.parse(yaml))
        .isInstanceOf(SettingsException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void anUnknownVariableIsNamed() {
    assertThatThrownBy(() -> SettingsLoader.parse("", Map.of("PODMUSTER_CONFIG_LWS_GATE", "all")))
        .hasMessage("PODMUSTER_CONFIG_LWS_GATE: unknown setting");
  }
}
