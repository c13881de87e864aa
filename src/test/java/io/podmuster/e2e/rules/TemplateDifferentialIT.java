package io.podmuster.e2e.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.EveryKind;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.TemplateFault;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the built-in template rules deny, the real API server must refuse too. */
class TemplateDifferentialIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int MUTANTS = Integer.getInteger("differential.mutants", 1500);
  private static final List<EveryKind> BUILT_IN =
      List.of(
          EveryKind.POD,
          EveryKind.JOB,
          EveryKind.CRON_JOB,
          EveryKind.DEPLOYMENT,
          EveryKind.STATEFUL_SET);

  private static final String VALID =
      """
      metadata: {labels: {tier: gpu}, annotations: {example.com/note: hello}}
      spec:
        serviceAccountName: default
        dnsPolicy: ClusterFirst
        nodeSelector: {example.com/pool: a100}
        schedulingGates: [{name: example.com/wait}]
        tolerations: [{key: a, operator: Equal, value: b, effect: NoExecute, tolerationSeconds: 5}, {operator: Exists}]
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [b]}, {key: c, operator: Exists}]}]
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone}}]
        resourceClaims: [{name: gpu, resourceClaimTemplateName: two-gpus}, {name: nic, resourceClaimName: fabric}]
        volumes:
          - {name: cache, emptyDir: {}}
          - {name: token, secret: {secretName: hub}}
          - {name: data, persistentVolumeClaim: {claimName: data}}
          - {name: conf, configMap: {name: conf}}
        initContainers:
          - {name: fetch, image: fetch, volumeMounts: [{name: cache, mountPath: /cache}]}
          - {name: proxy, image: proxy, restartPolicy: Always, startupProbe: {tcpSocket: {port: 1}}, resources: {claims: [{name: nic}]}}
        containers:
          - name: main
            image: app
            imagePullPolicy: Always
            args: [serve]
            env: [{name: A, value: a}, {name: B, valueFrom: {secretKeyRef: {name: hub, key: token}}}]
            ports: [{name: http, containerPort: 80, protocol: TCP}, {name: metrics, containerPort: 81, hostPort: 81}]
            livenessProbe: {httpGet: {port: 80}, successThreshold: 1}
            readinessProbe: {exec: {command: [ok]}, successThreshold: 2}
            volumeMounts: [{name: cache, mountPath: /cache, subPath: a}, {name: token, mountPath: /token, readOnly: true}]
            resources:
              requests: {cpu: 500m, memory: 1Gi, nvidia.com/gpu: 1}
              limits: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 1}
              claims: [{name: gpu, request: a}, {name: gpu, request: b}]
      """;
  private static final JsonNode VALUES =
      Fixtures.tree(
              """
              values: [null, "", " ", a, A, a_b, a.b, a/b, -a, 9a, "a b", a=b, é, .., a/.., ..a, /a, "1", "0", 0, 1, -1, 2, 1.5,
                65535, 65536, 101, 4294967297, true, [], {}, [a], [{}], 1m, 1001m, 999999u, 1G, 2Gi, 1e3, "1e3", 1K, " 1", "+1", "1.",
                main, cache, gpu, http, /cache, Always, Never, OnFailure, Exists, In, Gt, NoSchedule, None, UDP,
                a-name-of-sixteen, %s, %s]
              """
                  .formatted("a".repeat(63), "a".repeat(64)))
          .get("values");

  /**
   * Nothing in kube-system is sent to Podmuster, so the verdicts there are the API server's own.
   */
  private static Answer ask(JsonNode object) {
    return e2e.api().in("kube-system").dryRun(object.toString());
  }

  @Test
  void theApiServerRefusesEveryMutantThatIsDenied() {
    for (EveryKind kind : BUILT_IN) {
      ObjectNode valid = kind.around(Fixtures.tree(VALID));
      Await.until("a valid " + kind + " to pass", () -> ask(valid), Answer::ok);
      assertThat(denials(valid)).isEmpty();
    }
    Random random = new Random(SEED);
    List<String> falseDenials = new ArrayList<>();
    Set<String> rules = new TreeSet<>();
    int denied = 0;
    for (int i = 0; i < MUTANTS; i++) {
      ObjectNode template = Fixtures.tree(VALID);
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        mutate(template, random);
      }
      ObjectNode object = BUILT_IN.get(random.nextInt(BUILT_IN.size())).around(template);
      List<Finding> denials = denials(object);
      if (!denials.isEmpty()) {
        denied++;
        denials.forEach(finding -> rules.add(finding.rule()));
        if (!isRefused(object, template)) {
          falseDenials.add(
              "mutant " + i + ", a " + object.get("kind") + ": " + denials.get(0).message());
        }
      }
    }
    System.out.printf(
        "Seed %d: %d of %d mutants denied, by %d rules%n", SEED, denied, MUTANTS, rules.size());
    assertThat(falseDenials).as("with seed " + SEED).isEmpty();
    assertThat(rules).as("rules that the mutants reach").hasSizeGreaterThan(12);
  }

  @Test
  void theApiServerRefusesEveryListedFault() {
    assertThat(TemplateFault.ALL)
        .allMatch(
            fault -> {
              ObjectNode template = Fixtures.tree(fault.template());
              return isRefused(EveryKind.JOB.around(template), template);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parallelism: 2",
        "completions: 2",
        "completionMode: Indexed",
        "completionMode: Indexed, parallelism: 1",
        "completionMode: Indexed, parallelism: 100001, completions: 100001",
        "completionMode: indexed",
        "backoffLimit: -1",
        "backoffLimitPerIndex: 1",
        "completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1",
        "successPolicy: {rules: [{succeededCount: 1}]}",
        "podFailurePolicy: {rules: []}"
      })
  void bothAgreeOnAJobSpec(String members) {
    ObjectNode job =
        EveryKind.JOB.around(Fixtures.tree(TemplateFault.template("restartPolicy: OnFailure", "")));
    job.withObjectProperty("spec").setAll(Fixtures.tree("{" + members + "}"));

    assertThat(denials(job).isEmpty()).isEqualTo(ask(job).ok());
  }

  /** A few faults, such as space around an image, pass in a template and fail only in its pod. */
  private static boolean isRefused(ObjectNode object, ObjectNode template) {
    if (isInvalid(ask(object))) {
      return true;
    }
    Answer pod = ask(EveryKind.POD.around(template));
    if (pod.ok() || isInvalid(pod)) {
      return !pod.ok();
    }
    // Admission plugins look up a pod's service account before the pod is validated.
    ObjectNode alone = Fixtures.tree("{apiVersion: v1, kind: PodTemplate, metadata: {name: demo}}");
    return isInvalid(ask(alone.set("template", template)));
  }

  private static boolean isInvalid(Answer answer) {
    return answer.code() == 400 || answer.code() == 422;
  }

  private static List<Finding> denials(ObjectNode object) {
    return Fixtures.findings(object.toString()).stream().filter(Finding::denies).toList();
  }

  /** Replaces, removes or repeats one value, or copies a member from one object to another. */
  private static void mutate(ObjectNode template, Random random) {
    List<JsonNode> parents = new ArrayList<>();
    template.forEach(part -> collect(part, parents));
    JsonNode parent = parents.get(random.nextInt(parents.size()));
    int position = random.nextInt(parent.size());
    JsonNode value = VALUES.get(random.nextInt(VALUES.size())).deepCopy();
    int choice = random.nextInt(10);
    if (parent instanceof ArrayNode list) {
      if (choice < 4) {
        list.add(list.get(position).<JsonNode>deepCopy());
      } else if (choice < 8) {
        list.remove(position);
      } else {
        list.set(position, value);
      }
      return;
    }
    ObjectNode object = (ObjectNode) parent;
    String member = List.copyOf(object.properties()).get(position).getKey();
    if (choice < 6) {
      object.set(member, value);
    } else if (choice < 8) {
      object.remove(member);
    } else if (choice < 9) {
      object.set(value.asText(), object.remove(member));
    } else if (parents.get(random.nextInt(parents.size())) instanceof ObjectNode other) {
      other.set(member, object.get(member).deepCopy());
    }
  }

  /**
   * Lists each object and list once for each of its values, so that all values are equally likely.
   */
  private static void collect(JsonNode node, List<JsonNode> parents) {
    for (JsonNode child : node) {
      parents.add(node);
      collect(child, parents);
    }
  }
}
