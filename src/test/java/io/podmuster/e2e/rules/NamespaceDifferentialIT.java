package io.podmuster.e2e.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.judge.Judge;
import io.podmuster.judge.ObjectsView;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.EveryKind;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.testing.Yamls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Whatever the namespace rules say will be refused, the real API server must refuse. Set {@code
 * -Ddifferential.trials} for more trials, and {@code -Ddifferential.seed} for others.
 */
class NamespaceDifferentialIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final List<String> VERSIONS =
      List.of(
          "latest", "latest", "latest", "v1.0", "v1.8", "v1.18", "v1.19", "v1.22", "v1.23", "v1.25",
          "v1.27", "v1.30", "v1.31", "v1.33", "v1.34");

  /** What discovery says of the test cluster. */
  private static final ClusterView SERVED =
      new ForwardingView(ClusterView.BLIND) {
        @Override
        public Served serves(Kind kind) {
          return kind.equals(Kinds.PRIORITY_CLASS) ? Served.NO : Served.UNKNOWN;
        }

        @Override
        public Optional<String> servedVersion(Kind kind) {
          return kind.equals(Kinds.DEVICE_CLASS) ? Optional.of("v1") : Optional.empty();
        }
      };

  private final List<String> wrong = new ArrayList<>();
  private final Map<String, Integer> byRule = new TreeMap<>();
  private int trials;
  private int refused;
  private int named;

  /**
   * @param stored those of the trial's objects that the API server took
   */
  private record Prepared(RandomQuota trial, Api api, String stored) {}

  @Test
  void quotasAndLimitRanges() {
    Random random = new Random(SEED);
    e2e.api().apply(RandomQuota.RUNTIME_CLASS);
    Await.until(
        "the RuntimeClass",
        () -> isValid("runtimeClassName: with-overhead, " + Yamls.container("")));
    // All namespaces come first, so that the admission plugins have seen each by the time it is
    // tried.
    List<Prepared> prepared = new ArrayList<>();
    while (prepared.size() < Integer.getInteger("differential.trials", 40)) {
      RandomQuota trial = new RandomQuota(random);
      if (trial.roles.stream().allMatch(role -> isValid(role.spec()))) {
        prepared.add(
            prepare(
                trial, e2e.api().in(e2e.namespace() + "-" + prepared.size()).createNamespace()));
      }
    }
    for (Prepared each : prepared) {
      compare(
          RandomQuota.RUNTIME_CLASS + each.stored() + each.trial().jobSet(), firstRefusal(each));
      each.api().emptyNamespace();
    }
    e2e.api().delete(Kinds.RUNTIME_CLASS, "with-overhead");
    conclude("quotas");
    assertThat(byRule)
        .containsKeys(
            "namespace.above-quota", "namespace.unset-resources", "namespace.outside-limit-range");
  }

  @Test
  void podSecurity() {
    Random random = new Random(SEED);
    Map<String, Api> namespaces = new HashMap<>();
    while (trials < Integer.getInteger("differential.trials", 150)) {
      String labels =
          "pod-security.kubernetes.io/enforce: %s, pod-security.kubernetes.io/enforce-version: %s"
              .formatted(
                  random.nextBoolean() ? "baseline" : "restricted",
                  VERSIONS.get(random.nextInt(VERSIONS.size())));
      ObjectNode template = RandomSecurity.template(random);
      String pod = EveryKind.POD.around(template.deepCopy()).toString();
      if (e2e.api().dryRun(pod).ok()) {
        Api api = namespaces.computeIfAbsent(labels, unused -> labelled(labels, namespaces.size()));
        Answer answer = api.dryRun(pod);
        assertThat(answer.ok() || answer.message().contains("violates PodSecurity"))
            .as(answer.message())
            .isTrue();
        compare(
            Yamls.namespace(labels) + "---\n" + EveryKind.JOB.around(template), answer.message());
      }
    }
    conclude("Pod Security");
  }

  private static Api labelled(String labels, int number) {
    Api api = e2e.api().in(e2e.namespace() + "-" + number);
    api.create(Yamls.namespace(labels).replace(Fixtures.NAMESPACE, api.namespace()));
    return api.createNamespace();
  }

  /** A pod that is refused anywhere would confirm any finding. */
  private static boolean isValid(String podSpec) {
    return e2e.api().dryRun(Yamls.pod(podSpec)).ok();
  }

  private static Prepared prepare(RandomQuota trial, Api api) {
    StringBuilder stored = new StringBuilder();
    for (String object : trial.objects) {
      Answer answer = api.tryCreate(object);
      if (answer.code() == 422) {
        continue;
      }
      stored.append(object);
      if (Kinds.RESOURCE_QUOTA.describes(Field.of(answer.succeeded()))) {
        // As the quota controller would, which the test cluster does not run.
        ObjectNode status = Json.object();
        JsonNode hard = answer.body().at("/spec/hard");
        status.set("hard", hard);
        hard.fieldNames().forEachRemaining(key -> status.withObjectProperty("used").put(key, "0"));
        api.patch(
            Kinds.RESOURCE_QUOTA,
            answer.body().at("/metadata/name").asText() + "/status",
            "status: " + status);
      }
    }
    return new Prepared(trial, api, stored.toString());
  }

  /**
   * Plays the controllers: creates each pod and its claims, until one is refused. Empty if none is.
   */
  private static String firstRefusal(Prepared prepared) {
    JsonNode devices = Fixtures.tree(prepared.trial().objects.get(0)).at("/spec/spec");
    int number = 0;
    for (RandomQuota.Role role : prepared.trial().roles) {
      for (int i = 0; i < role.pods(); i++) {
        String name = "name: p" + number++;
        ObjectNode spec =
            Fixtures.tree("{schedulingGates: [{name: example.com/hold}], " + role.spec() + "}");
        List<String> objects = new ArrayList<>();
        if (spec.remove("resourceClaims") != null) {
          objects.add(
              Yamls.object("resource.k8s.io/v1", "ResourceClaim", name, "spec: " + devices));
        }
        if (spec.has("volumes")) {
          objects.add(
              Yamls.object(
                  "v1",
                  "PersistentVolumeClaim",
                  name,
                  "spec: " + spec.at("/volumes/0/ephemeral/volumeClaimTemplate/spec")));
        }
        objects.add(Yamls.object("v1", "Pod", name, "spec: " + spec));
        for (String object : objects) {
          Answer answer =
              Await.until(
                  "the quota's status",
                  () -> prepared.api().tryCreate(object),
                  each -> !each.message().contains("status unknown"));
          if (!answer.ok()) {
            assertThat(answer.code()).as(answer.message()).isIn(403, 422);
            return answer.message();
          }
        }
      }
    }
    return "";
  }

  private void compare(String yaml, String refusal) {
    Field workload = Fixtures.object(yaml);
    ClusterView view =
        new ObjectsView(Known.REGISTRY, Fixtures.documents(yaml), Fixtures.NAMESPACE, SERVED);
    List<Finding> findings =
        new Judge(Known.context(Settings.DEFAULTS, view))
                .judge(Known.REGISTRY.kindOf(workload).orElseThrow(), workload, Fixtures.NAMESPACE)
                .findings()
                .stream()
                .filter(finding -> finding.rule().startsWith("namespace."))
                .toList();
    trials++;
    findings.stream()
        .map(Finding::rule)
        .distinct()
        .forEach(rule -> byRule.merge(rule, 1, Integer::sum));
    if (refusal.isEmpty()) {
      findings.forEach(finding -> wrong.add(finding.message() + "\n" + yaml));
      return;
    }
    refused++;
    if (findings.isEmpty()) {
      System.out.println("Not named: " + refusal);
    } else {
      named++;
    }
  }

  private void conclude(String subject) {
    System.out.printf(
        "Seed %d, %s: %d trials, %d refused, %d of those named, %d wrong; %s%n",
        SEED, subject, trials, refused, named, wrong.size(), byRule);
    assertThat(wrong).as("findings on pods that were admitted, with seed " + SEED).isEmpty();
    assertThat(refused).as("refused trials").isBetween(trials / 5, trials * 4 / 5);
    assertThat(named).as("refusals that a finding names").isGreaterThanOrEqualTo(refused * 9 / 10);
  }
}
