package io.podmuster.e2e.rules;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Case;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Shared;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The conformance cases through the API server, each in a namespace of its own. */
class CasesIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private final List<Field> clusterScoped = new ArrayList<>();

  static Stream<Case> cases() throws IOException {
    return Case.all().stream().filter(each -> !each.header("only").startsWith("files"));
  }

  @BeforeAll
  static void needsTheCases() {
    Shared.path("cases");
  }

  @AfterEach
  void removeClusterScopedObjects() {
    clusterScoped.forEach(
        object -> e2e.api().delete(REGISTRY.kindOf(object).orElseThrow(), Meta.name(object)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void getsItsVerdictAtItsField(Case given) {
    List<Field> objects = Fixtures.documents(given.yaml());
    objects.forEach(object -> ((ObjectNode) object.node().get("metadata")).remove("namespace"));
    Field last = objects.get(objects.size() - 1);
    for (Field object : objects.subList(0, objects.size() - 1)) {
      if (!REGISTRY.kindOf(object).orElseThrow().namespaced()) {
        clusterScoped.add(object);
      }
      e2e.api().tryCreate(object.node()).succeeded();
    }

    if (Meta.isTerminating(last)) {
      assertPassesUntouched(removeFinalizers(last));
      return;
    }
    // The objects above reach Podmuster's caches a moment after they are stored.
    Await.untilAsserted(() -> assertVerdict(given, e2e.api().dryRun(last.node().toString())));
  }

  private static void assertVerdict(Case given, Answer answer) {
    String field = given.header("field");
    switch (given.header("expect")) {
      case "deny" -> {
        assertThat(answer.ok()).isFalse();
        assertThat(answer.message()).contains("podmuster", field);
      }
      case "warn" -> {
        answer.succeeded();
        assertThat(answer.warnings()).anyMatch(warning -> warning.contains(field));
      }
      default -> assertPassesUntouched(answer);
    }
  }

  private static void assertPassesUntouched(Answer answer) {
    answer.succeeded();
    assertThat(answer.warnings()).isEmpty();
  }

  /** The garbage collector would remove the case's own finalizer first, so it gets another. */
  private static Answer removeFinalizers(Field terminating) {
    ObjectNode object = terminating.node().deepCopy();
    ObjectNode metadata = object.withObjectProperty("metadata");
    metadata.remove(List.of("deletionTimestamp", "deletionGracePeriodSeconds"));
    metadata.putArray("finalizers").add("example.com/hold");
    Kind kind = REGISTRY.kindOf(terminating).orElseThrow();
    e2e.api().tryCreate(object).succeeded();
    e2e.api().delete(kind, Meta.name(terminating));
    return e2e.api().tryPatch(kind, Meta.name(terminating), "{metadata: {finalizers: null}}");
  }
}
