package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Known;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class GroupOwnersTest {
  private static final Field JOB =
      Fixtures.object(
          "{apiVersion: batch/v1, kind: Job, metadata: {name: j, namespace: team-a, uid: '1', resourceVersion: '7'}, spec: {template: {metadata: {labels: {podmuster.io/offload: hpc}}}}}");
  private static final Field POD =
      Fixtures.object(
          "{metadata: {name: p, namespace: team-a, uid: p, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, uid: '1', controller: true}]}}");

  private final OneAnswer cached = new OneAnswer();
  private final OneAnswer live = new OneAnswer();

  @Test
  void whatTheCacheDoesNotKnowIsReadLive() {
    live.answer = new Lookup.Found(JOB);

    assertThat(owners().byPod()).containsOnlyKeys("p");
  }

  @Test
  void whatNobodyKnowsIsInDoubt() {
    assertThat(owners().doubt()).contains("Job j cannot be read");
  }

  @Test
  void anAbsentOwnerIsNoDoubtAndItsArrivalIsNoticed() {
    cached.answer = new Lookup.Absent();
    GroupOwners owners = owners();
    assertThat(owners.doubt()).isEmpty();
    assertThat(owners.haveChanged().getAsBoolean()).isFalse();

    cached.answer = new Lookup.Found(JOB);

    assertThat(owners.haveChanged().getAsBoolean()).isTrue();
  }

  private GroupOwners owners() {
    return GroupOwners.of(List.of(POD), Known.context(Settings.DEFAULTS, cached), live);
  }

  private static final class OneAnswer implements ClusterView {
    private Lookup answer = new Lookup.Unknown("the list fails");

    @Override
    public Lookup get(Kind kind, String namespace, String name) {
      return answer;
    }

    @Override
    public Optional<List<Field>> list(Kind kind, String namespace) {
      return Optional.empty();
    }
  }
}
