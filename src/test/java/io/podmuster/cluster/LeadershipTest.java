package io.podmuster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.FakeApiServer;
import io.podmuster.testing.FakeApiServer.Fault;
import io.podmuster.testing.FakeApiServer.Verb;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.ManualClock;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LeadershipTest {
  /** Long, since a third of it is the real time that one call may take. */
  private static final Duration LEASE = Duration.ofSeconds(150);

  private static final Duration RENEWAL_DEADLINE = Duration.ofSeconds(100);

  @RegisterExtension final FakeApiServer api = FakeApiServer.withShortWatches();

  private final ManualClock clock = new ManualClock();
  private final List<String> log = new ArrayList<>();
  private Leadership first;
  private Leadership second;

  @BeforeEach
  void start() {
    first = replica(task("first"));
    second = replica(task("second"));
  }

  private Leadership replica(LeaderTask... tasks) {
    return new Leadership(
        api.client(), Fixtures.NAMESPACE, LEASE, Clock.systemUTC(), clock, List.of(tasks));
  }

  private LeaderTask task(String name) {
    return () -> {
      log.add(name + " starts");
      return () -> log.add(name + " stops");
    };
  }

  private Field lease() {
    return api.all(Kinds.LEASE).get(0).get("spec");
  }

  @Test
  void aLeaderThatRenewsKeepsTheLeaseAndStartsItsTasksOnce() {
    for (int i = 0; i < 4; i++) {
      clock.advance(LEASE.dividedBy(2));
      first.attempt();
      second.attempt();
    }

    assertThat(log).containsExactly("first starts");
    assertThat(first.isLeader()).isTrue();
    assertThat(second.isLeader()).isFalse();
  }

  @Test
  void aLeaseIsTakenOnceItHasBeenSeenUnchangedForItsDuration() {
    first.attempt();
    clock.advance(Duration.ofHours(1));
    second.attempt();
    clock.advance(LEASE);
    second.attempt();
    assertThat(second.isLeader()).isFalse();

    clock.advance(Duration.ofMillis(1));
    second.attempt();
    first.attempt();

    assertThat(log).containsExactly("first starts", "second starts", "first stops");
    assertThat(lease().get("leaseTransitions").numberOr(-1)).isEqualTo(1);
  }

  @Test
  void aFrozenLeaderKnowsThatItNoLongerLeadsBeforeItMakesAnyCall() {
    first.attempt();

    clock.advance(RENEWAL_DEADLINE);

    assertThat(first.isLeader()).isFalse();
  }

  static Stream<Named<Fault>> faults() {
    return Stream.of(
        Named.of("an error", Fault.status(500)),
        Named.of("a denial", Fault.status(403)),
        Named.of("a conflict", Fault.status(409)),
        Named.of("throttling", Fault.retryAfter(1)),
        Named.of("no answer", Fault.NO_ANSWER));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void aLeaderThatCannotRenewStopsAtItsDeadlineAndLeadsAgainLater(Fault fault) {
    first.attempt();
    api.fail(Kinds.LEASE, fault, Verb.UPDATE);
    clock.advance(RENEWAL_DEADLINE.minusMillis(1));
    first.attempt();
    assertThat(log).containsExactly("first starts");
    clock.advance(Duration.ofMillis(1));
    first.attempt();
    assertThat(log).containsExactly("first starts", "first stops");

    api.recover();
    first.attempt();

    assertThat(log).containsExactly("first starts", "first stops", "first starts");
  }

  @Test
  void theDeadlineCountsFromWhenASlowRenewalWasSent() {
    first.attempt();
    Fault slow =
        exchange -> {
          clock.advance(RENEWAL_DEADLINE);
          Fault.okWith("{}").answer(exchange);
        };
    api.fail(Kinds.LEASE, slow, Verb.UPDATE);

    first.attempt();

    assertThat(first.isLeader()).isFalse();
  }

  @Test
  void theLoserOfARaceToCreateTheLeaseStartsNothing() {
    first.attempt();
    api.fail(Kinds.LEASE, Fault.status(404), Verb.GET);

    second.attempt();

    assertThat(api.calls(Verb.CREATE, Kinds.LEASE)).hasSize(2);
    assertThat(log).containsExactly("first starts");
  }

  @Test
  void aLeaderThatResignsIsSucceededAtOnce() {
    first.attempt();

    first.resign();
    second.attempt();

    assertThat(log).containsExactly("first starts", "first stops", "second starts");
  }

  @Test
  void aDeposedLeaderDoesNotFreeItsSuccessorsLease() {
    first.attempt();
    second.attempt();
    clock.advance(LEASE.plusSeconds(1));
    second.attempt();
    String successor = lease().get("holderIdentity").text();

    first.resign();

    assertThat(lease().get("holderIdentity").text()).isNotEmpty().isEqualTo(successor);
  }

  @Test
  void aLeaderStopsEvenIfItCannotHandOver() {
    first.attempt();
    api.fail(Kinds.LEASE, Fault.NO_ANSWER, Verb.values());

    first.resign();

    assertThat(log).containsExactly("first starts", "first stops");
  }

  @Test
  void aTaskThatDoesNotStartStopsTheOthers() {
    Leadership replica =
        replica(
            task("sound"),
            () -> {
              throw new IllegalStateException("broken on purpose");
            });

    replica.attempt();

    assertThat(log).containsExactly("sound starts", "sound stops");
    assertThat(replica.isLeader()).isFalse();
  }
}
