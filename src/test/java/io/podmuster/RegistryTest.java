package io.podmuster;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podmuster.gate.plan.PodGroupProvider;
import io.podmuster.json.Field;
import io.podmuster.judge.Catalogue;
import io.podmuster.judge.Examples;
import io.podmuster.judge.Judge;
import io.podmuster.judge.RecordingView;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Lists;
import io.podmuster.model.Context;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.rules.Rule;
import io.podmuster.settings.SettingsException;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What must follow from the registry, whatever is in it. */
class RegistryTest {
  @Test
  void theChartSendsAndMayReadEveryKind() {
    assertThat(ChartKinds.FILE).as("run make manifests").hasContent(ChartKinds.text(REGISTRY));
  }

  static Stream<String> rules() {
    return Catalogue.of(REGISTRY).rules().stream().map(Rule::id);
  }

  /** Else the rule would pass its examples, and never fire in the webhook. */
  @ParameterizedTest
  @MethodSource("rules")
  void aRuleLooksUpOnlyKindsThatAreDeclaredAsConsulted(String rule) {
    Examples examples = Examples.of(rule);
    Context context = Fixtures.context(examples.bad(), examples.settings());
    RecordingView view = new RecordingView(context.cluster());
    Field object = Fixtures.object(examples.bad());

    new Judge(context.with(view))
        .judge(REGISTRY.kindOf(object).orElseThrow(), object, Fixtures.NAMESPACE);

    assertThat(
            Stream.of(
                    REGISTRY.cached(),
                    Lists.map(
                        REGISTRY.all(Integration.Consulted.class), Integration.Consulted::kind),
                    Lists.map(
                        REGISTRY.all(Integration.Surveyed.class), each -> each.overview().kind()))
                .flatMap(List::stream))
        .containsAll(view.reads().stream().map(RecordingView.Read::kind).toList());
  }

  @Test
  void everyProviderWritesItsPodGroups() {
    assertThat(Lists.map(REGISTRY.all(PodGroupProvider.class), PodGroupProvider::scheduler))
        .containsExactlyElementsOf(REGISTRY.schedulers().providers());
  }

  @Test
  void noTwoRulesShareAnId() {
    assertThat(rules()).doesNotHaveDuplicates();
  }

  @Test
  void aKindCannotBeRegisteredTwice() {
    assertThatThrownBy(() -> new Registry(List.of(Ray.INTEGRATION, Ray.INTEGRATION)))
        .hasMessage("RayCluster is registered twice");
  }

  @Test
  void theSettingsCannotMapASchedulerToWhatIsNotRegistered() {
    assertThatThrownBy(
            () -> BuiltIns.registry(SettingsLoader.parse("gang: {schedulers: {mine: yunikorn}}")))
        .isInstanceOf(SettingsException.class)
        .hasMessage(
            "gang.schedulers[mine]: must be one of kubernetes, volcano, coscheduling, kai, not \"yunikorn\"");
  }
}
