package io.podmuster.e2e.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.kinds.flux.Flux;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.manual.Page;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manual's examples do what it says, under Kubernetes' controllers and simulated operators. */
class ExamplesIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  @ParameterizedTest
  @CsvSource({
    "job-gang, 3",
    "leaderworkerset, 6",
    "jobset, 4",
    "trainjob, 3",
    "raycluster, 3",
    "mpijob, 3",
    "pytorchjob, 3",
    "minicluster, 2"
  })
  void thePodsFormTheGroupsThatTheFirstLineStates(String example, int count) {
    String yaml = Scratch.read(Path.of("examples/good", example + ".yaml"));
    Scene scene = new Scene(e2e, Provider.VOLCANO);

    Field workload = scene.operators.run(yaml);
    if (Flux.MINI_CLUSTER.describes(workload)) {
      scene.operators.brokers(workload);
    }

    List<Field> pods = scene.awaitReleased(count);
    List<Field> groups = scene.groups();
    String subject = groups.size() == 1 ? "One PodGroup" : groups.size() + " PodGroups, each";
    assertThat(groups)
        .extracting(
            group ->
                "# %s with a minimum of %d. Roles by rank: %s."
                    .formatted(
                        subject,
                        group.get("spec", "minMember").numberOr(0),
                        rolesByRank(group, pods)))
        .containsOnly(yaml.lines().findFirst().orElseThrow());
  }

  @Test
  void theCommandsOfTheReadmePrintWhatItShows() {
    String transcript = new Page(Path.of("README.md")).blocks("console").get(0);
    List<String> steps = Stream.of(transcript.split("(?m)^\\$ kubectl ")).skip(1).toList();

    assertThat(steps).isNotEmpty();
    for (String step : steps) {
      String[] commandAndOutput = step.split("\n", 2);
      String[] arguments = commandAndOutput[0].replace("'", "").split(" ");
      Await.untilAsserted(
          () -> {
            Command command = e2e.kubectl(arguments);
            assertThat(withoutRandomParts(command.out() + command.err()))
                .isEqualTo(withoutRandomParts(commandAndOutput[1]));
          });
    }
  }

  private static String rolesByRank(Field group, List<Field> pods) {
    List<Field> members =
        pods.stream().filter(pod -> pod.label(Keys.GROUP).is(Meta.name(group))).toList();
    return IntStream.range(0, members.size())
        .mapToObj(
            rank ->
                members.stream()
                    .filter(pod -> pod.label(Keys.RANK).is(Integer.toString(rank)))
                    .map(pod -> pod.label(Keys.ROLE).text())
                    .collect(Collectors.joining("+")))
        .collect(Collectors.joining(", "));
  }

  /** A pod's name ends in a random suffix, and a group's in a hash of its Job's UID. */
  private static String withoutRandomParts(String output) {
    return output.replaceAll("(?m)^(train(-\\d)?)-\\w+", "$1");
  }
}
