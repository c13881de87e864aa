package io.podmuster.rules.gang;

import static io.podmuster.testing.Yamls.assertFindings;
import static io.podmuster.testing.Yamls.container;
import static io.podmuster.testing.Yamls.gang;
import static io.podmuster.testing.Yamls.job;
import static io.podmuster.testing.Yamls.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Fixtures;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What follows from a schedulerName alone. */
class SchedulerNamesTest {
  private static String on(String scheduler) {
    return job(2, "schedulerName: " + scheduler + ", " + container(""));
  }

  @ParameterizedTest
  @CsvSource({
    "kube-scheduler, default-scheduler",
    "volcnao, volcano",
    "Volcano, volcano",
    "volcano-scheduler, volcano",
    "unikorn, yunikorn",
    "kai, kai-scheduler",
    "kia-scheduler, kai-scheduler",
    "kai-schduler, kai-scheduler",
    "default, default-scheduler",
    "defualt-scheduler, default-scheduler"
  })
  void namesTheSchedulerThatWasMeant(String typed, String meant) {
    assertFindings(on(typed), "gang.", List.of("Set schedulerName to \"" + meant + "\"."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "volcano",
        "volcano2",
        "volcano-b",
        "ai-scheduler",
        "k8s-scheduler",
        "kas-scheduler",
        "my-scheduler",
        "-scheduler"
      })
  void leavesOtherNamesAlone(String name) {
    assertFindings(on(name), "gang.", List.of());
  }

  @Test
  void aNameInTheSettingsIsKnown() {
    assertThat(Fixtures.findings(on("vulcano"), "gang: {schedulers: {vulcano: volcano}}"))
        .isEmpty();
  }

  @Test
  void aGangOfPodmustersGetsOneFinding() {
    assertFindings(
        gang(2, container("")).replace("volcano", "vulcano"),
        "gang.",
        List.of("gang.unmapped-scheduler"));
  }

  @ParameterizedTest
  @CsvSource({
    "kai-scheduler, 8, '', true",
    "kai-scheduler, 9, '', false",
    "kai-scheduler, 8, kai.scheduler/batch-min-member: a, false",
    "other, 8, '', false"
  })
  void kaiMakesEachJobOfAJobSetAGang(
      String scheduler, int completions, String annotations, boolean warned) {
    String jobSet =
        object(
            "jobset.x-k8s.io/v1alpha2",
            "JobSet",
            "name: j",
            "spec: {replicatedJobs: [{name: a, template: {metadata: {annotations: {%s}}, spec: {parallelism: 3, completions: %d, template: {spec: {schedulerName: %s, %s}}}}}]}"
                .formatted(annotations, completions, scheduler, container("")));
    assertFindings(
        jobSet, "gang.", warned ? List.of("a gang of 3. The last batch has only 2") : List.of());
  }
}
