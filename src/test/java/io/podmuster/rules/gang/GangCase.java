package io.podmuster.rules.gang;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.judge.Judge;
import io.podmuster.judge.ObjectsView;
import io.podmuster.judge.ServedApis;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kube.Kind;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A manifest and all that the gang rules must say of it.
 *
 * @param expected each finding as "deny too-few-pods at spec.field", with T for the path of the
 *     only pod template
 */
record GangCase(
    String story,
    String manifest,
    String before,
    String settings,
    List<String> expected,
    String words) {
  static GangCase of(String story, String manifest, String... expected) {
    return new GangCase(story, manifest, "", "", List.of(expected), "");
  }

  GangCase saying(String text) {
    return new GangCase(story, manifest, before, settings, expected, text);
  }

  GangCase under(String yaml) {
    return new GangCase(story, manifest, before, yaml, expected, words);
  }

  GangCase replacing(String old) {
    return new GangCase(story, manifest, old, settings, expected, words);
  }

  GangCase serving(String apiVersions) {
    return new GangCase(
        story,
        "# The cluster serves: " + apiVersions + "\n" + manifest,
        before,
        settings,
        expected,
        words);
  }

  void verify() {
    Field object = Fixtures.object(manifest);
    Kind kind = REGISTRY.kindOf(object).orElseThrow();
    Judge judge =
        new Judge(
            Known.context(
                SettingsLoader.parse(settings),
                new ObjectsView(
                    REGISTRY,
                    Fixtures.documents(manifest),
                    Fixtures.NAMESPACE,
                    ServedApis.statedIn(manifest))));
    Judgement judgement =
        before.isEmpty()
            ? judge.judge(kind, object, Fixtures.NAMESPACE)
            : judge.judgeUpdate(kind, object, Fixtures.object(before), Fixtures.NAMESPACE);
    List<Finding> findings =
        judgement.findings().stream()
            .filter(
                finding ->
                    finding.rule().startsWith("gang.")
                        || finding.rule().startsWith("lws.scheduling"))
            .toList();
    String template =
        kind.equals(Lws.LEADER_WORKER_SET)
            ? "spec.leaderWorkerTemplate.workerTemplate."
            : "spec.template.";

    assertThat(
            Fixtures.verdicts(findings).stream()
                .map(verdict -> verdict.replace(" gang.", " ").replace(" lws.", " ")))
        .as("%s: %s", story, findings)
        .containsExactlyInAnyOrderElementsOf(
            expected.stream().map(each -> each.replace(" at T.", " at " + template)).toList());
    assertThat(
            findings.stream()
                .map(finding -> finding.message() + " " + finding.fix())
                .collect(Collectors.joining(" ")))
        .contains(words);
  }

  @Override
  public String toString() {
    return story;
  }
}
