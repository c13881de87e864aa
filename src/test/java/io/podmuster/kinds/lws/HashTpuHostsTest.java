package io.podmuster.kinds.lws;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Fixtures;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashTpuHostsTest {
  private static final String LWS =
      """
      {apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: llm},
       spec: {groupIdentity: %s, leaderWorkerTemplate: {%s, workerTemplate: {spec: {containers: [
         {name: main, image: app, resources: {limits: {google.com/tpu: 4}}, env: [%s]}]}}}}}
      """;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a Hash leader under 0.11      | lws: {replacementGate: hash} | Hash    | size: 4 | '' | true
      one that shares a subgroup    | lws: {replacementGate: hash} | Hash    | size: 4, subGroupPolicy: {subGroupSize: 2} | '' | true
      an Ordinal leader             | lws: {replacementGate: hash} | Ordinal | size: 4 | '' | false
      a leader without workers      | lws: {replacementGate: hash} | Hash    | size: 1 | '' | false
      a leader without TPUs         | lws: {replacementGate: hash} | Hash    | size: 4, leaderTemplate: {spec: {containers: [{name: a, image: a}]}} | '' | false
      a leader with its own list    | lws: {replacementGate: hash} | Hash    | size: 4 | {name: TPU_WORKER_HOSTNAMES, value: a} | false
      a later LWS                   | lws: {replacementGate: all}  | Hash    | size: 4 | '' | false
      the webhook of LWS itself     | ''                           | Hash    | size: 4 | '' | false
      """)
  void warnsOnlyWhereTheHostNamesAreWrong(
      String story, String settings, String identity, String group, String env, boolean warns) {
    String warning = "warn lws.hash-tpu-hosts at spec.groupIdentity";

    assertThat(Fixtures.verdicts(Fixtures.findings(LWS.formatted(identity, group, env), settings)))
        .as(story)
        .containsExactly(warns ? new String[] {warning} : new String[0]);
  }
}
