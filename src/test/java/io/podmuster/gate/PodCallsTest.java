package io.podmuster.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.gate.Lift.Answer;
import io.podmuster.gate.Lift.Outcome;
import io.podmuster.gate.plan.Action;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.FakeApiServer;
import io.podmuster.testing.FakeApiServer.Verb;
import io.podmuster.testing.Fixtures;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A patch that ended without an answer would leave its pod counted as released, for good. */
class PodCallsTest {
  @RegisterExtension final FakeApiServer api = FakeApiServer.withOpenWatches();

  @Test
  void aFaultWithinTheProcessIsARefusal() {
    // No patch can be made of a release whose rank is null.
    Answer answer = lift(null, false);

    assertThat(answer.outcome()).isEqualTo(Outcome.REFUSED);
    assertThat(answer.refusal()).hasMessageStartingWith("the call could not be made: ");
  }

  @Test
  void aPatchWhoseTurnComesTooLateIsNotSent() {
    assertThat(lift(OptionalLong.empty(), true)).isEqualTo(new Answer(Outcome.LATE, null));
    assertThat(api.calls(Verb.PATCH, Kinds.POD)).isEmpty();
  }

  private Answer lift(OptionalLong rank, boolean isLate) {
    Field pod =
        api.put(
            Kinds.POD,
            Fixtures.tree(
                "{metadata: {name: a}, spec: {schedulingGates: [{name: podmuster.io/pod-group}]}}"));
    try (PodCalls calls = new PodCalls(api.client())) {
      return calls.startLift(new Action.Release(pod, rank), () -> isLate).join();
    }
  }
}
