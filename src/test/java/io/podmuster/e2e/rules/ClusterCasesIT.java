package io.podmuster.e2e.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Testbed;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Case;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import io.podmuster.testing.Shared;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The cases that are whole clusters, through the API server. Each has its own nodes alone. */
class ClusterCasesIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  /** A twin passes before Podmuster has seen its cluster too, so it must keep passing. */
  private static final Duration CACHES_CATCH_UP = Duration.ofMillis(200);

  private static List<JsonNode> usualNodes = List.of();

  private final List<JsonNode> clusterScoped = new ArrayList<>();

  static List<Case> cases() throws IOException {
    return Case.ofClusters();
  }

  @BeforeAll
  static void removeTheUsualNodes() {
    Shared.path("cases-cluster");
    // An outside cluster's nodes are real, so it is skipped.
    Testbed.get().controlPlane();
    usualNodes = Testbed.get().api().list(Kinds.NODE);
    usualNodes.forEach(node -> Testbed.get().api().delete(Kinds.NODE, Meta.name(Field.of(node))));
  }

  @AfterAll
  static void restoreTheUsualNodes() {
    for (JsonNode node : usualNodes) {
      ObjectNode fresh = ((ObjectNode) node).put("apiVersion", "v1").put("kind", "Node");
      fresh.withObjectProperty("metadata").retain("name", "labels");
      Testbed.get().api().tryCreate(fresh).succeeded();
    }
  }

  @AfterEach
  void removeClusterScopedObjects() {
    clusterScoped.forEach(e2e.api()::delete);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void getsTheFindingsThatCheckGivesIt(Case given) {
    List<Field> objects = Fixtures.documents(given.yaml());
    Assumptions.assumeTrue(
        Known.REGISTRY.kindOf(objects.get(objects.size() - 1)).isPresent(),
        "no webhook receives this kind");
    objects.forEach(object -> ((ObjectNode) object.node().get("metadata")).remove("namespace"));
    objects.subList(0, objects.size() - 1).forEach(this::store);
    String last = objects.get(objects.size() - 1).node().toString();
    List<String> rules = Fixtures.findings(given.yaml()).stream().map(Finding::rule).toList();
    Runnable verdict = () -> assertVerdict(given.header("expect"), rules, e2e.api().dryRun(last));
    Await.untilAsserted(verdict::run);
    if (rules.isEmpty()) {
      Await.stays(CACHES_CATCH_UP, verdict);
    }
  }

  private void store(Field object) {
    Kind kind = Known.REGISTRY.kindOf(object).orElseThrow();
    // The API server drops a new object's status.
    if (object.get("status", "phase").is("Bound")) {
      ((ObjectNode) object.get("spec").node()).putIfAbsent("volumeName", TextNode.valueOf("bound"));
    }
    if (kind.equals(Kinds.NAMESPACE)) {
      e2e.api()
          .patch(
              kind,
              e2e.namespace(),
              "metadata: {labels: %s}".formatted(object.get("metadata", "labels").node()));
    } else if (!kind.equals(Kinds.SERVICE_ACCOUNT) || !Meta.name(object).equals("default")) {
      e2e.api().tryCreate(object.node()).succeeded();
      if (!kind.namespaced()) {
        clusterScoped.add(object.node());
      }
    }
  }

  private static void assertVerdict(String expected, List<String> rules, Answer answer) {
    assertThat(answer.ok()).as(answer.message()).isEqualTo(!expected.equals("deny"));
    if (expected.equals("allow")) {
      assertThat(answer.warnings()).isEmpty();
    } else {
      assertThat(answer.ok() ? String.join("\n", answer.warnings()) : answer.message())
          .contains(rules);
    }
  }
}
