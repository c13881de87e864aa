package io.podmuster.kinds.lws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.rules.Finding;
import io.podmuster.testing.EveryKind;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.TemplateFault;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LwsRulesTest {
  private static final String ROLLING = "rolloutStrategy: {rollingUpdateConfiguration: {%s}}";

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          replicas: 0       | size: 1    | '' | ''
          ''                | size: 0    | deny lws.invalid-size at LWT.size | A group of size 0 has no room for its leader
          replicas: -1      | ''         | deny lws.invalid-size at spec.replicas | LWS cannot run -1 replicas.
          replicas: 1000001 | ''         | deny lws.invalid-size at spec.replicas | LWS cannot run 1000001 replicas.
          replicas: 1000000 | size: 2148 | deny lws.invalid-size at spec.replicas | 1000000 replicas of size 2148 are more pods
          '' | size: 9, subGroupPolicy: {subGroupSize: 4} | '' | ''
          '' | size: 8, subGroupPolicy: {}                | deny lws.invalid-subgroup at LWT.subGroupPolicy.subGroupSize | The subGroupPolicy has no subGroupSize
          '' | size: 8, subGroupPolicy: {subGroupSize: 0} | deny lws.invalid-subgroup at LWT.subGroupPolicy.subGroupSize | The subGroupPolicy has no subGroupSize
          '' | size: 1, subGroupPolicy: {subGroupSize: 2} | deny lws.invalid-subgroup at LWT.subGroupPolicy.subGroupSize | A subgroup of 2 is larger than its group of 1
          '' | size: 8, subGroupPolicy: {subGroupSize: 3} | deny lws.invalid-subgroup at LWT.subGroupPolicy.subGroupSize | Neither the 8 pods nor the 7 workers
          '' | size: 8, subGroupPolicy: {subGroupSize: 4, subGroupPolicyType: LeaderExcluded} | deny lws.invalid-subgroup at LWT.subGroupPolicy.subGroupSize | The 7 workers do not divide
          groupIdentity: Hash | volumeClaimTemplates: [{}] | deny lws.identity-conflict at spec.groupIdentity | Hash groups have no lasting names
          groupReplacementPolicy: Immediate | ''          | deny lws.identity-conflict at spec.groupReplacementPolicy | An Ordinal group reuses the names
          groupReplacementPolicy: Immediate, groupIdentity: Hash | '' | '' | ''
          '' | maxGroupRestarts: 1                        | '' | ''
          '' | restartPolicy: None, maxGroupRestarts: 1   | deny lws.invalid-restart at LWT.maxGroupRestarts | Under restartPolicy None
          '' | restartBackoff: {capSeconds: 5}            | deny lws.invalid-restart at LWT.restartBackoff.capSeconds | The backoff starts at 10 seconds, above its cap of 5
          '' | restartBackoff: {baseSeconds: 0}           | deny lws.invalid-restart at LWT.restartBackoff.baseSeconds | LWS refuses a backoff of 0 seconds
          podTerminationPolicy: Serial | ''               | warn lws.unknown-value at spec.podTerminationPolicy | No known release of LWS accepts "Serial"
          """)
  void judgesTheSpec(String spec, String group, String verdict, String message) {
    assertFinding(Fixtures.findings(lws("", spec, group)), verdict, message);
  }

  @ParameterizedTest(name = "{0} replicas with {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4 | maxUnavailable: 25%              | ''             | ''
          3 | maxUnavailable: 25%              | maxUnavailable | With 3 replicas, maxUnavailable (25%) and maxSurge both come to 0
          3 | maxUnavailable: 0, maxSurge: 1%  | ''             | ''
          0 | maxUnavailable: 0, maxSurge: 0   | ''             | ''
          1 | maxSurge: 0                      | ''             | ''
          1 | maxSurge: 101%                   | maxSurge       | "101%" is no bound
          1 | maxSurge: '1'                    | maxSurge       | "1" is no bound
          1 | maxUnavailable: -1               | maxUnavailable | -1 is no bound
          1 | partition: -1                    | partition      | The partition is negative
          """)
  void judgesTheRollout(int replicas, String rolling, String field, String message) {
    String verdict =
        field.isEmpty()
            ? ""
            : "deny lws.invalid-rollout at spec.rolloutStrategy.rollingUpdateConfiguration."
                + field;

    assertFinding(
        Fixtures.findings(lws("", "replicas: " + replicas + ", " + ROLLING.formatted(rolling), "")),
        verdict,
        message);
  }

  @ParameterizedTest(name = "{0}: \"{1}\"")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exclusive-topology          | example.com/rack | ''                   | ''
          exclusive-topology          | ''               | lws.invalid-topology | The topology key is empty.
          exclusive-topology          | a rack           | lws.invalid-topology | "a rack" is no label key
          subgroup-exclusive-topology | example.com/rack | lws.invalid-subgroup | Subgroups are to be placed exclusively, but there are none
          """)
  void judgesTheTopologyAnnotations(String key, String value, String rule, String message) {
    String verdict =
        rule.isEmpty()
            ? ""
            : "deny " + rule + " at metadata.annotations[" + LwsKeys.PREFIX + key + "]";

    assertFinding(
        Fixtures.findings(lws(LwsKeys.PREFIX + key + ": '" + value + "'", "", "size: 2")),
        verdict,
        message);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                     | groupIdentity: Ordinal         | '' | '' | '' | ''
          ''                     | groupIdentity: Hash            | '' | '' | spec.groupIdentity | The groupIdentity changes from Ordinal to Hash
          ''                     | podTerminationPolicy: Parallel | '' | '' | spec.podTerminationPolicy | The podTerminationPolicy changes from Sequential to Parallel
          replicas: 1 | replicas: 2 | '' | subGroupPolicy: {subGroupSize: 1} | LWT.subGroupPolicy.subGroupSize | The subGroupSize changes from none to 1
          replicas: 1 | replicas: 3 | subGroupPolicy: {subGroupSize: 1} | '' | LWT.subGroupPolicy.subGroupSize | The subGroupSize changes from 1 to none
          """)
  void judgesAChange(
      String specBefore,
      String spec,
      String groupBefore,
      String group,
      String field,
      String message) {
    List<Finding> findings =
        Fixtures.findingsOfUpdate(lws("", specBefore, groupBefore), lws("", spec, group), "");

    assertFinding(findings, field.isEmpty() ? "" : "deny lws.immutable-field at " + field, message);
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: LWS_GROUP_SIZE, value: '4'}                                    | LWS sets LWS_GROUP_SIZE itself, so this value is discarded.
          {name: A, value: a}, {name: A, value: b}                              | Container "main" sets A twice. LWS keeps the first value, so this one is discarded.
          {name: A, value: a}, {name: A, value: a}, {name: LWS_WORKER_INDEX, valueFrom: {fieldRef: {}}} | ''
          """)
  void warnsOfVariablesThatAreDiscarded(String env, String message) {
    assertThat(
            Fixtures.findings(
                EveryKind.LWS_WORKER.around(TemplateFault.template("", "env: [" + env + "]"))))
        .map(Finding::message)
        .isEqualTo(message.isEmpty() ? List.of() : List.of(message));
  }

  @Test
  void aRoleOfADisaggregatedSetIsJudgedAsALeaderWorkerSet() {
    ObjectNode set =
        EveryKind.DISAGGREGATED_SET.around(Fixtures.tree(TemplateFault.template("", "")));
    ((ObjectNode) set.at("/spec/roles/1/spec")).put("replicas", -1);

    assertFinding(
        Fixtures.findings(set.toString()),
        "deny lws.invalid-size at spec.roles[1].spec.replicas",
        "LWS cannot run -1 replicas.");
  }

  private static void assertFinding(List<Finding> findings, String verdict, String message) {
    assertThat(Fixtures.verdicts(findings))
        .isEqualTo(
            verdict.isEmpty()
                ? List.of()
                : List.of(verdict.replace("LWT", "spec.leaderWorkerTemplate")));
    assertThat(findings).allSatisfy(finding -> assertThat(finding.message()).startsWith(message));
  }

  private static String lws(String annotations, String spec, String group) {
    return "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: a, annotations: {%s}}, spec: {leaderWorkerTemplate: {workerTemplate: %s, %s}, %s}}"
        .formatted(annotations, TemplateFault.template("", ""), group, spec);
  }
}
