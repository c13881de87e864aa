package io.podmuster.offload.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.testing.Fixtures;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodStatusMirrorTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a queued job | {name: a, state: {waiting: {}}}, {name: b, state: {waiting: {}}} | Pending | False
      one container runs | {name: a, ready: true, state: {running: {}}}, {name: b, state: {waiting: {}}} | Running | False
      probes have not passed yet | {name: a, state: {waiting: {reason: Waiting for probes to be ready.}}}, {name: b, state: {waiting: {}}} | Running | False
      all are ready | {name: a, ready: true, state: {running: {}}}, {name: b, ready: true, state: {running: {}}} | Running | True
      all end with 0 | {name: a, ready: true, state: {terminated: {}}}, {name: b, ready: true, state: {terminated: {exitCode: 0}}} | Succeeded | False
      one ends with another code | {name: a, state: {terminated: {exitCode: 0}}}, {name: b, state: {terminated: {exitCode: 2}}} | Failed | False
      an answer that omits a container is no end | {name: a, state: {terminated: {exitCode: 0}}}, {name: other, state: {terminated: {exitCode: 0}}} | Pending | False
      """)
  void followsTheSite(String story, String containers, String phase, String ready) {
    Field status = follow("{}", containers);
    assertThat(status.get("phase").text()).isEqualTo(phase);
    assertThat(status.get("conditions").items())
        .filteredOn(condition -> condition.get("type").is("Ready"))
        .extracting(condition -> condition.get("status").text())
        .containsExactly(ready);
  }

  @Test
  void aTerminatedContainerStaysSo() {
    Field status =
        follow(
            "{containerStatuses: [{name: a, state: {terminated: {exitCode: 5}}}]}",
            "{name: a, state: {running: {}}}, {name: b, state: {running: {}}}");
    assertThat(status.get("containerStatuses").item(0).get("state").node())
        .isEqualTo(Fixtures.tree("{terminated: {exitCode: 5}}"));
  }

  @Test
  void freeTextAndBadTimesOfTheSiteAreDropped() {
    Field status =
        follow(
            "{}",
            "{name: a, state: {terminated: {exitCode: 1, reason: 'KEY=x', message: 'KEY=x', startedAt: soon, finishedAt: '2029-06-01T02:00:00.5+02:00'}}}");
    assertThat(status.get("containerStatuses").item(0).get("state", "terminated").node())
        .isEqualTo(
            Fixtures.tree(
                "{exitCode: 1, reason: Error, startedAt: '2030-01-01T00:00:00Z', finishedAt: '2029-06-01T00:00:00Z'}"));
  }

  private static Field follow(String status, String containers) {
    Field pod =
        Fixtures.object("{spec: {containers: [{name: a}, {name: b}]}, status: " + status + "}");
    ReportedStatus lastReport =
        ReportedStatus.after(null, Fixtures.object("{containers: [" + containers + "]}"), NOW);
    return Field.of(
            PodStatusMirror.follow(pod, lastReport, RemoteJob.prepare(List.of(pod), NOW), NOW)
                .orElseThrow()
                .body())
        .get("status");
  }
}
