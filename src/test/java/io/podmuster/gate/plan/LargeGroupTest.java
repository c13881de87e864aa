package io.podmuster.gate.plan;

import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Known;
import io.podmuster.testing.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A roster that lasts from one decision to the next, as the leader's does. */
class LargeGroupTest {
  private final World world = new World();
  private final List<String> jobsRead = new ArrayList<>();

  @ParameterizedTest
  @EnumSource
  void onePodsChangeReadsAFewOwnersAndDecidesAsAFreshLookDoes(Provider provider) {
    Roster roster = fortyJobs(provider);
    decide(roster);
    String pod = world.podsOf("node")[7];
    world.replace(pod);
    roster.update(pod, world.read(Kinds.POD, pod));

    assertThat(decide(roster)).isNotEmpty().isEqualTo(world.decide(roster.key()));
    assertThat(jobsRead).hasSizeLessThan(5);
  }

  @Test
  void aPodOfALostOwnerIsNotReleasedOnTrust() {
    Roster roster = fortyJobs(Provider.COSCHEDULING);
    decide(roster);
    String pod = world.podsOf("node")[7];
    world.replace(pod);
    roster.update(pod, world.read(Kinds.POD, pod));
    world.delete(Kinds.JOB, Meta.controller(world.read(Kinds.POD, pod)).get("name").text());

    assertThat(decide(roster)).noneMatch(Action.Release.class::isInstance);
    roster.doubtOwners();
    assertThat(decide(roster)).isEqualTo(world.decide(roster.key()));
  }

  @Test
  void aNewPodGoesBeforeAWholeBatchOfRefusedOnes() {
    Roster roster = fortyJobs(Provider.COSCHEDULING);
    List<String> pods = List.of(world.podsOf("node")).subList(0, Decider.BATCH + 1);
    for (String pod : pods) {
      world.replace(pod);
      roster.update(pod, world.read(Kinds.POD, pod));
      if (pods.indexOf(pod) < Decider.BATCH) {
        roster.refused(pod);
      }
    }

    assertThat(decide(roster))
        .filteredOn(Action.Release.class::isInstance)
        .map(action -> Meta.name(((Action.Release) action).pod()))
        .startsWith(pods.get(Decider.BATCH));
  }

  private Roster fortyJobs(Provider provider) {
    world.run(
        GangSample.JOB_SET.yaml(WORKLOAD, provider).replace("replicas: 2", "replicas: 40"),
        WORKLOAD,
        provider);
    world.settle();
    world.place();
    world.settle();
    Roster roster = new Roster(world.keys().get(0), REGISTRY);
    world.all(Kinds.POD).forEach(pod -> roster.update(Meta.name(pod), pod));
    return roster;
  }

  private List<Action> decide(Roster roster) {
    jobsRead.clear();
    ClusterView counting =
        new ForwardingView(world) {
          @Override
          public Lookup get(Kind kind, String namespace, String name) {
            if (kind.equals(Kinds.JOB)) {
              jobsRead.add(name);
            }
            return world.get(kind, namespace, name);
          }

          @Override
          public Optional<String> servedVersion(Kind kind) {
            return world.servedVersion(kind);
          }
        };
    return Decider.decide(new GroupSnapshot(roster, Known.context(world.settings, counting)));
  }
}
