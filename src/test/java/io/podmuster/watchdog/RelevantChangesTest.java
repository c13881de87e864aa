package io.podmuster.watchdog;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Fixtures;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelevantChangesTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a counter in the status | {status: {pendingWorkloads: 1}} | {status: {pendingWorkloads: 2}} | false
      a quota's usage | {spec: {hard: {pods: 4}}, status: {used: {pods: 1}}} | {spec: {hard: {pods: 4}}, status: {used: {pods: 2}}} | false
          a new resource version | {metadata: {resourceVersion: a}} | {metadata: {resourceVersion: b}} | false
      the spec | {spec: {minMember: 1}} | {spec: {minMember: 2}} | true
      a field at the top | {value: 1} | {value: 2} | true
      a label | {metadata: {}} | {metadata: {labels: {tier: dev}}} | true
      a condition | {status: {conditions: [{type: Active, status: a}]}} | {status: {conditions: [{type: Active, status: b}]}} | true
      a queue's state | {status: {state: Open}} | {status: {state: Closed}} | true
      """)
  void tellsWhatCanAlterAVerdict(String story, String before, String after, boolean matters) {
    assertThat(RelevantChanges.matterToRules(Fixtures.object(before), Fixtures.object(after)))
        .isEqualTo(matters);
  }
}
