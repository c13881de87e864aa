package io.podmuster.gate.plan;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.judge.Judge;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.Level;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What every registered kind that runs pods must do. It shows that through a {@link GangSample}, or
 * a file in {@code src/test/resources/kinds}.
 */
class KindContractTest {
  private static final String MINIMUMS = "# minimums: ";

  static Stream<Named<Kind>> kinds() {
    return REGISTRY.judged().stream()
        .filter(kind -> REGISTRY.definitionOf(kind).purpose() == WorkloadKind.Purpose.RUNS_PODS)
        // Podmuster only judges the others, or groups their children.
        .filter(
            kind ->
                !REGISTRY.definitionOf(kind).isOnlyJudged()
                    || REGISTRY.definitionOf(kind).has(Trait.RECURRING))
        .map(kind -> Named.of(kind.resource(), kind));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("kinds")
  void itsManifestIsNotDeniedAndItsPodsFormTheirGroupsAndAreReleased(Kind kind) throws IOException {
    Path file = fixtureOf(kind);
    World world = new World();
    String yaml;
    List<Long> minimums;
    if (Files.exists(file)) {
      yaml = Files.readString(file);
      assertThat(yaml).startsWith(MINIMUMS);
      minimums =
          Stream.of(yaml.lines().findFirst().orElseThrow().substring(MINIMUMS.length()).split(" "))
              .map(Long::valueOf)
              .toList();
      world.load(yaml);
    } else {
      GangSample sample =
          Lists.first(
                  List.of(GangSample.values()),
                  each ->
                      kind.describes(Fixtures.object(each.yaml(Level.WORKLOAD, Provider.VOLCANO))))
              .orElseThrow(
                  () -> new AssertionError("write " + file + ", as docs/development.md says"));
      yaml = sample.yaml(Level.WORKLOAD, Provider.VOLCANO);
      minimums = sample.minimums(Level.WORKLOAD);
      new PlayedOperators(world).run(yaml);
    }
    Field manifest = Lists.first(Fixtures.documents(yaml), kind::describes).orElseThrow();

    assertThat(
            new Judge(Fixtures.context(yaml, ""))
                .judge(kind, manifest, Fixtures.NAMESPACE)
                .findings())
        .filteredOn(Finding::denies)
        .isEmpty();
    assertThat(world.held()).as("the pods with the label podmuster.io/gang: workload").isNotEmpty();
    assertThat(world.settle()).as("what the gate has to complain of").isEmpty();
    assertThat(world.minimums(Provider.VOLCANO)).isEqualTo(minimums);
    assertThat(world.held()).isEmpty();
  }

  /** Of two kinds with one resource, the later has its version in the file's name. */
  private static Path fixtureOf(Kind kind) {
    boolean first =
        Lists.first(REGISTRY.judged(), other -> other.resource().equals(kind.resource()))
            .orElseThrow()
            .equals(kind);
    return Path.of(
        "src/test/resources/kinds",
        (first ? kind.resource() : kind.resource() + "." + kind.versions().get(0)) + ".yaml");
  }
}
