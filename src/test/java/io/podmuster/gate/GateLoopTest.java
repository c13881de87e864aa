package io.podmuster.gate;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.podmuster.cluster.CacheBudget;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Events;
import io.podmuster.gate.plan.Decider;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Await;
import io.podmuster.testing.FakeApiServer;
import io.podmuster.testing.FakeApiServer.Fault;
import io.podmuster.testing.FakeApiServer.Verb;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.ManualClock;
import io.podmuster.testing.PlayedOperators;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The gate's loop, with its caches and threads, against an API server that fails. */
class GateLoopTest {
  private static final Kind POD_GROUP = Volcano.POD_GROUP;
  private static final String JOB =
      """
      {apiVersion: batch/v1, kind: Job, metadata: {name: w}, spec: {parallelism: 2, completions: 2, template: {
        metadata: {labels: {podmuster.io/gang: workload}},
        spec: {schedulerName: volcano, restartPolicy: Never, containers: [{name: c, image: i}]}}}}
      """;

  @RegisterExtension final FakeApiServer api = FakeApiServer.withOpenWatches();

  private final ManualClock clock = new ManualClock();
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private Caches caches;
  private Events events;
  private GateLoop loop;

  @BeforeEach
  void submitAGang() {
    api.installCrd(POD_GROUP);
    Field job = api.put(Kinds.JOB, Fixtures.tree(JOB));
    putPod(job, "w-0");
    putPod(job, "w-1");
    caches = new Caches(api.client(), new CacheBudget(1 << 24), REGISTRY, () -> Settings.DEFAULTS);
    events = new Events(api.client(), Clock.systemUTC());
  }

  @AfterEach
  void stop() {
    loop.close();
    events.close();
    caches.close();
  }

  private Field putLargeJob(int size) {
    ObjectNode large = (ObjectNode) Fixtures.tree(JOB.replace(": 2", ": " + size));
    large.putObject("metadata").put("name", "large");
    return api.put(Kinds.JOB, large);
  }

  private void putPod(Field job, String name) {
    Field template = job.get("spec", "template");
    api.put(Kinds.POD, Admit.created(PlayedOperators.pod(job, name, template, Map.of())).node());
  }

  private void lead() {
    GateMetrics metrics = new GateMetrics(meters, caches.of(Caches.GROUP_PODS), Clock.systemUTC());
    loop = new GateLoop(api.client(), caches, events, () -> Settings.DEFAULTS, metrics, clock);
    loop.start();
  }

  /** No backoff of the loop ends, and no patience runs out, except in here. */
  private void passTimeUntil(String what, BooleanSupplier condition) {
    Await.until(
        what,
        () -> {
          clock.advance(Duration.ofSeconds(1));
          return condition.getAsBoolean();
        });
  }

  private List<String> gatedPods() {
    return api.all(Kinds.POD).stream()
        .filter(pod -> !Pods.gates(pod).isEmpty())
        .map(Meta::name)
        .toList();
  }

  private List<String> messages(String reason) {
    return api.all(Kinds.EVENT).stream()
        .filter(event -> event.get("reason").is(reason))
        .map(event -> event.get("message").text())
        .distinct()
        .toList();
  }

  private void assertReleasedAfterRecovery() {
    api.recover();
    passTimeUntil("the release", () -> gatedPods().isEmpty());
    assertThat(api.all(POD_GROUP))
        .extracting(group -> group.get("spec", "minMember").numberOr(0))
        .containsExactly(2L);
  }

  @Test
  void aSoundServerGetsAGroupAndOneWriteForEachPod() {
    lead();

    Await.until("the release", () -> gatedPods().isEmpty());

    assertThat(api.all(POD_GROUP)).hasSize(1);
    assertThat(api.calls(Verb.PATCH, Kinds.POD)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404, 409, 500})
  void aRefusedGroupHoldsItsPodsAndIsNotTriedAgainUntilTimeHasPassed(int code) {
    api.fail(POD_GROUP, Fault.status(code), Verb.CREATE);
    lead();

    Await.until("an Event", () -> !messages("PodGroupRefused").isEmpty());

    assertThat(messages("PodGroupRefused"))
        .singleElement()
        .asString()
        .startsWith("Could not create podgroups.scheduling.volcano.sh/w-")
        .endsWith(", and will try again: refused with " + code);
    assertThat(api.calls(Verb.CREATE, POD_GROUP)).hasSize(1);
    assertThat(gatedPods()).containsExactly("w-0", "w-1");
    assertReleasedAfterRecovery();
  }

  @Test
  void aCreationThatGetsNoAnswerReleasesNoPod() {
    api.fail(POD_GROUP, Fault.NO_ANSWER, Verb.CREATE);
    lead();

    passTimeUntil("a third attempt", () -> api.calls(Verb.CREATE, POD_GROUP).size() >= 3);

    assertThat(api.calls(Verb.PATCH, Kinds.POD)).isEmpty();
    assertReleasedAfterRecovery();
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 500})
  void aRefusedReleaseIsReportedAndTriedAgain(int code) {
    api.fail(Kinds.POD, Fault.status(code), Verb.PATCH);
    lead();

    Await.until("an Event", () -> !messages("ReleaseRefused").isEmpty());

    assertThat(messages("ReleaseRefused"))
        .containsExactly(
            "Could not lift the gate podmuster.io/pod-group, and will try again: refused with "
                + code);
    assertReleasedAfterRecovery();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlowPatchHoldsUpNoOtherPodOfALargeGang(boolean isRefused) {
    int size = 3 * Decider.BATCH;
    Field job = putLargeJob(size);
    for (int i = 0; i < size; i++) {
      putPod(job, "large-" + i);
    }
    // Several, so that they cannot all be in the last batch by chance.
    List<String> slow = List.of("large-0", "large-20", "large-40", "large-60", "large-80");
    var answers = slow.stream().map(api::holdUpPatchOf).toList();
    lead();

    Await.until("the other pods' release", () -> gatedPods().equals(slow));
    answers.forEach(
        answer -> answer.complete(Optional.of(Fault.status(500)).filter(unused -> isRefused)));

    passTimeUntil("the release", () -> gatedPods().isEmpty());
    assertThat(api.calls(Verb.PATCH, Kinds.POD)).hasSize(2 + size + (isRefused ? slow.size() : 0));
    Await.until(
        "each release to be counted once",
        () -> meters.get("podmuster.gate.wait").timer().count() == 2 + size);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlowPatchHoldsUpNoPodThatArrivesLater(boolean isRefused) {
    int size = 4;
    Field job = putLargeJob(size);
    var answer = api.holdUpPatchOf("large-0");
    putPod(job, "large-0");
    lead();
    Await.until("the first patches", () -> api.calls(Verb.PATCH, Kinds.POD).size() == 3);

    for (int i = 1; i < size; i++) {
      putPod(job, "large-" + i);
      Await.until("the release of pod " + i, () -> gatedPods().equals(List.of("large-0")));
    }
    answer.complete(Optional.of(Fault.status(500)).filter(unused -> isRefused));

    passTimeUntil("the release", () -> gatedPods().isEmpty());
    assertThat(api.calls(Verb.PATCH, Kinds.POD)).hasSize(2 + size + (isRefused ? 1 : 0));
  }

  @Test
  void aReleaseThatIsAcceptedAndNotStoredIsFoundOut() {
    api.fail(Kinds.POD, Fault.okWith("{}"), Verb.PATCH);
    lead();

    passTimeUntil("an Event", () -> !messages("ReleaseRefused").isEmpty());

    assertThat(messages("ReleaseRefused"))
        .singleElement()
        .asString()
        .endsWith("the patch was accepted, but a mutating webhook or policy put the gate back");
    assertReleasedAfterRecovery();
  }

  @Test
  void podsWaitAndAreToldWhileGroupsCannotBeListed() {
    api.fail(POD_GROUP, Fault.status(500), Verb.LIST);
    lead();

    passTimeUntil("an Event", () -> !messages("PodGroupAPIUnavailable").isEmpty());

    assertThat(api.calls(Verb.CREATE, POD_GROUP)).isEmpty();
    assertThat(gatedPods()).containsExactly("w-0", "w-1");
    assertReleasedAfterRecovery();
  }

  @Test
  void aNewLeaderFinishesWhatTheLastOneBegan() {
    api.fail(Kinds.POD, Fault.status(500), Verb.PATCH);
    lead();
    Await.until("an Event", () -> !messages("ReleaseRefused").isEmpty());
    String uid = Meta.uid(api.all(POD_GROUP).get(0));

    loop.close();
    lead();

    assertReleasedAfterRecovery();
    assertThat(api.all(POD_GROUP)).extracting(Meta::uid).containsExactly(uid);
  }

  @ParameterizedTest(name = "while {0} fails")
  @EnumSource(names = {"GET", "DELETE"})
  void anUnusedGroupGoesOnlyOnceTheServerConfirmsIt(Verb failing) {
    lead();
    Await.until("the release", () -> gatedPods().isEmpty());
    api.fail(POD_GROUP, Fault.status(500), failing);
    api.remove(Kinds.POD, "w-0");
    api.remove(Kinds.POD, "w-1");
    passTimeUntil("a second attempt", () -> api.calls(failing, POD_GROUP).size() >= 2);
    assertThat(api.all(POD_GROUP)).hasSize(1);

    api.recover();

    passTimeUntil("the group to go", () -> api.all(POD_GROUP).isEmpty());
  }
}
