package io.podmuster.kueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Fixtures;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlainMembersTest {
  private final PlainMembers members =
      new PlainMembers(
          List.of(
              pod("a", 1, "gpus", "Pending"),
              pod("large", 2, "gpus", "Pending"),
              pod("b", 1, "gpus", "Running"),
              pod("failed", 1, "gpus", "Failed"),
              pod("astray", 1, "cpus", "Pending"),
              pod("c", 1, "gpus", "Pending")));

  @Test
  void liveMembersThatDifferOnlyInWhatKueueIgnoresAreOneSort() {
    assertThat(besides("newcomer")).containsExactly("3 like a", "1 like large", "1 like astray");
  }

  @Test
  void aMemberNeitherCountsNorStandsForItsOwnSort() {
    assertThat(besides("a")).containsExactly("2 like b", "1 like large", "1 like astray");
    assertThat(besides("large")).containsExactly("3 like a", "1 like astray");
  }

  private List<String> besides(String name) {
    return members.besides(name).stream()
        .map(sort -> sort.count() + " like " + Meta.name(sort.first()))
        .toList();
  }

  private static Field pod(String name, int cpus, String queue, String phase) {
    return Field.of(
        Fixtures.tree(
            """
            metadata: {name: %s, labels: {kueue.x-k8s.io/queue-name: %s}}
            spec: {containers: [{name: main, args: [%s], resources: {requests: {cpu: %d}}}]}
            status: {phase: %s}
            """
                .formatted(name, queue, name, cpus, phase)));
  }
}
