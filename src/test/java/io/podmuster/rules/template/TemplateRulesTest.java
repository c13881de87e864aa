package io.podmuster.rules.template;

import static io.podmuster.testing.TemplateFault.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Severity;
import io.podmuster.testing.EveryKind;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.TemplateFault;
import io.podmuster.testing.TrainerSamples;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class TemplateRulesTest {
  private static final String MOUNT = "volumeMounts: [{name: %s, mountPath: /d}]";

  static List<TemplateFault> faults() {
    return TemplateFault.ALL;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void everyKindIsDeniedAtTheField(TemplateFault fault) {
    for (EveryKind kind : EnumSet.complementOf(EnumSet.of(EveryKind.RUNTIME))) {
      List<Finding> denials = denials(kind.around(fault.template()));

      assertThat(Fixtures.verdicts(denials))
          .as("%s", kind)
          .containsExactly("deny " + fault.rule() + " at " + kind.path(fault.field()));
      assertThat(denials.get(0).message()).startsWith(fault.message());
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void aTrainJobIsDeniedForItsRuntimesFault(TemplateFault fault) {
    ObjectNode runtime = EveryKind.RUNTIME.around(Fixtures.tree(fault.template()));
    runtime.withObjectProperty("metadata").put("name", "base");

    List<Finding> denials = denials(runtime + "\n" + TrainerSamples.trainJob(""));

    assertThat(Fixtures.verdicts(denials))
        .containsExactly("deny " + fault.rule() + " at spec.runtimeRef");
    assertThat(denials.get(0).message())
        .startsWith(
            "In TrainingRuntime base: "
                + EveryKind.RUNTIME.path(fault.field())
                + ": "
                + fault.message());
  }

  @ParameterizedTest
  @EnumSource
  void unusualButLegalTemplatesPass(EveryKind kind) {
    String spec =
        """
        volumes: [{name: 0cache}, {name: new, futureSource: {}}], tolerations: [{operator: Exists}],
        resourceClaims: [{name: 1gpu, resourceClaimTemplateName: a.b}],
        initContainers: [{name: side, image: a, restartPolicy: Always, readinessProbe: {grpc: {port: 1}}, resources: {claims: [{name: 1gpu}]}}]
        """;
    String container =
        """
        env: [{name: my.var-1, value: ''}, {name: F, valueFrom: {fileKeyRef: {}}}], args: null, futureField: 1,
        volumeMounts: [{name: 0cache, mountPath: /a, subPath: ..data}, {name: 0cache, mountPath: /b}],
        resources: {requests: {cpu: 0.5, memory: 1024Mi}, limits: {cpu: 500m, memory: 1Gi, example.com/nic: 1000m}, claims: [{name: 1gpu}]}
        """;

    assertThat(Fixtures.findings(kind.around(template(spec, container)))).isEmpty();
  }

  @ParameterizedTest(name = "{0} gets {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          STATEFUL_SET | data       | /spec                      | {volumeClaimTemplates: [{metadata: {name: data}}]}
          LWS_WORKER   | data       | /spec/leaderWorkerTemplate | {volumeClaimTemplates: [{metadata: {name: data}}]}
          JOB_SET      | data       | /spec                      | {volumeClaimPolicies: [{templates: [{metadata: {name: data}}]}]}
          RAY_CLUSTER  | shared-mem | /spec                      | {}
          MPI_JOB      | ssh-auth   | /spec                      | {}
          RUNTIME      | anything   | /spec                      | {}
          """)
  void aVolumeThatTheOperatorSuppliesIsNoFault(
      EveryKind kind, String volume, String at, String members) {
    assertThat(Fixtures.findings(with(kind, template("", MOUNT.formatted(volume)), at, members)))
        .isEmpty();
  }

  @Test
  void aVolumeThatAWebhookMayInjectIsOnlyAWarning() {
    String template =
        "{metadata: {annotations: {vault.hashicorp.com/agent-inject: 'true'}}, spec: {containers: [{name: a, image: a, "
            + MOUNT.formatted("vault-secrets")
            + "}]}}";

    assertThat(Fixtures.findings(EveryKind.RAY_CLUSTER.around(template)))
        .map(Finding::rule, Finding::severity)
        .containsExactly(tuple("template.missing-volume", Severity.WARN));
  }

  @ParameterizedTest
  @CsvSource({"JOB, DENY", "JOB_SET, DENY", "LWS_WORKER, WARN", "RAY_CLUSTER, WARN"})
  void aMissingGpuLimitIsAWarningWhereALimitRangeMaySupplyIt(EveryKind kind, Severity severity) {
    assertThat(
            Fixtures.findings(
                kind.around(template("", "resources: {requests: {nvidia.com/gpu: 1}}"))))
        .map(Finding::severity, Finding::fix)
        .containsExactly(tuple(severity, "Set the limit of nvidia.com/gpu to 1 too."));
  }

  @Test
  void aMisspeltVolumeGetsASuggestion() {
    assertThat(
            denials(
                EveryKind.JOB_SET.around(
                    template("volumes: [{name: cache}]", MOUNT.formatted("cahce")))))
        .map(Finding::fix)
        .containsExactly(
            "Did you mean \"cache\"? Add \"cahce\" to the pod's spec.volumes, or remove the mount.");
  }

  @Test
  void aRuntimeMayLeaveTheNodesImageToTheTrainJob() {
    String runtime = TrainerSamples.runtime("{torch: {}}", "containers: [{name: node}]");

    assertThat(Fixtures.findings(runtime)).isEmpty();
    assertThat(Fixtures.findings(runtime + TrainerSamples.trainJob("trainer: {image: app}")))
        .isEmpty();
    assertThat(denials(runtime + TrainerSamples.trainJob("")))
        .map(Finding::fix)
        .containsExactly("Set spec.trainer.image.");
  }

  @Test
  void aWorkerTemplateIsDeniedOnlyOnceItIsUsed() {
    String lws =
        "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: a}, spec: {leaderWorkerTemplate: {size: %d, leaderTemplate: "
            + template("", "")
            + ", workerTemplate: {}}}}";

    assertThat(Fixtures.findings(lws.formatted(1))).isEmpty();
    assertThat(Fixtures.verdicts(Fixtures.findingsOfUpdate(lws.formatted(1), lws.formatted(2), "")))
        .containsExactly(
            "deny template.no-container at spec.leaderWorkerTemplate.workerTemplate.spec.containers");
  }

  @ParameterizedTest(name = "{0} with {1}: {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          JOB           | restartPolicy: Always    | deny
          JOB           | restartPolicy: null      | deny
          JOB_SET       | restartPolicy: null      | ''
          JOB_SET       | restartPolicy: Always    | deny
          RAY_SUBMITTER | restartPolicy: null      | warn
          LWS_WORKER    | restartPolicy: Never     | deny
          LWS_WORKER    | activeDeadlineSeconds: 1 | deny
          DEPLOYMENT    | restartPolicy: OnFailure | deny
          MPI_JOB       | restartPolicy: ExitCode  | ''
          RAY_CLUSTER   | restartPolicy: Never     | ''
          """)
  void thePolicyMustSuitTheController(EveryKind kind, String spec, String severity) {
    assertThat(
            Fixtures.findings(kind.around(template(spec, ""))).stream()
                .map(finding -> finding.severity() + " " + finding.rule()))
        .containsExactlyElementsOf(
            severity.isEmpty() ? List.of() : List.of(severity + " template.invalid-policy"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                           | ''                      | ''
          {completions: 4}                             | ''                      | ''
          {parallelism: 4, completionMode: NonIndexed} | ''                      | ''
          {parallelism: 4}                             | template.invalid-job    | completions
          {parallelism: -1, completions: 1}            | template.invalid-job    | parallelism
          {completions: '4'}                           | template.wrong-type     | completions
          {podFailurePolicy: {rules: []}}              | template.invalid-policy | template.spec.restartPolicy
          """)
  void aJobSetsJobsAreJudgedWithItsDefaults(String members, String rule, String field) {
    String jobSet =
        with(EveryKind.JOB_SET, template("", ""), "/spec/replicatedJobs/0/template/spec", members);

    assertThat(Fixtures.verdicts(Fixtures.findings(jobSet)))
        .isEqualTo(
            rule.isEmpty()
                ? List.of()
                : List.of("deny " + rule + " at spec.replicatedJobs[0].template.spec." + field));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LWS_WORKER        | /spec/leaderWorkerTemplate | {size: 1099511627776} | spec.leaderWorkerTemplate.size    | Write a whole number that fits 32 bits.
          LWS_WORKER        | /spec                      | {replicas: '2'}       | spec.replicas                     | Remove the quotes.
          RAY_CLUSTER       | /spec/workerGroupSpecs/0   | {groupName: 7}        | spec.workerGroupSpecs[0].groupName | Put the value in quotes, just as you wrote it.
          DISAGGREGATED_SET | /spec                      | {roles: 2}            | spec.roles                        | Write a list.
          """)
  void aWrongTypeOutsideTheTemplateIsNamed(
      EveryKind kind, String at, String members, String field, String fix) {
    assertThat(denials(with(kind, template("", ""), at, members)))
        .map(Finding::rule, finding -> finding.field().toString(), Finding::fix)
        .containsExactly(tuple("template.wrong-type", field, fix));
  }

  @Test
  void aGpuWithoutItsDomainIsNotTakenForACpu() {
    String pod = template("", "resources: {limits: {gpu: 1}}");

    assertThat(denials(with(EveryKind.LWS_WORKER, pod, "/spec", "{}")))
        .map(Finding::fix)
        .containsExactly(
            "Use the name that the GPU's device plugin offers, such as nvidia.com/gpu or amd.com/gpu.");
  }

  private static String with(EveryKind kind, String template, String pointer, String members) {
    ObjectNode object = kind.around(Fixtures.tree(template));
    ((ObjectNode) object.at(pointer)).setAll(Fixtures.tree(members));
    return object.toString();
  }

  private static List<Finding> denials(String yaml) {
    return Fixtures.findings(yaml).stream().filter(Finding::denies).toList();
  }
}
