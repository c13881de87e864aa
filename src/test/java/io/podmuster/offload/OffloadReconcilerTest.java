package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.ApiFailures;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.offload.pack.PodSources;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.offload.plan.LogEvidence;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.offload.plan.RemoteJob.State;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Single histories of a running job, each with its exact end. */
class OffloadReconcilerTest {
  private static final Settings SETTINGS =
      SettingsLoader.parse(
          "offload: {endpoints: {hpc: {url: 'https://site.invalid', namespaces: [team-a]}}}");

  private final World world = new World();
  private final ReportedStatuses statuses = new ReportedStatuses(() -> world.now);
  private final GroupMemory groupMemory = new GroupMemory();
  private final OffloadReconciler reconciler =
      new OffloadReconciler(
          world, endpoint -> world, statuses, groupMemory, () -> SETTINGS, () -> world.now);
  private List<String> ranks = List.of();

  @BeforeEach
  void run() {
    IntStream.range(0, World.SIZE).forEach(unused -> world.createPod());
    after(Duration.ZERO);
    after(Duration.ZERO);
    ranks = world.jobs.get(0);
  }

  @Test
  void anUnchangedStatusWritesNothing() {
    String before = world.pods + " " + world.records;
    after(Duration.ofHours(1));
    assertThat(phases()).containsExactly("Running", "Running", "Running");
    assertThat(world.pods + " " + world.records).isEqualTo(before);
  }

  @Test
  void aWorkerThatFailsAfterTheHeadEndedCostsNobodyTheirLogs() {
    end(0, 0);
    end(1, 143);
    after(Duration.ZERO);
    assertThat(phases()).containsExactly("Succeeded", "Failed", "Running");
    assertThat(world.atSite).hasSize(3);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      all ran to their end | FINISHED FINISHED FINISHED | Succeeded Succeeded Succeeded
      one was killed and one never started | FINISHED UNFINISHED EMPTY | Succeeded Failed Failed
      only srun wrote to a log | FINISHED FINISHED NONE | Succeeded Succeeded Failed
      the job was cancelled while it ran | UNFINISHED UNFINISHED UNFINISHED | Failed Failed Failed
      another plugin writes other logs | NONE NONE EMPTY | Succeeded Succeeded Succeeded
      logs that cannot be read yet decide nothing | UNREADABLE FINISHED EMPTY | Running Succeeded Running
      """)
  void exitCodeZeroCountsUnlessTheLogSaysOtherwise(String story, String logs, String expected) {
    List<LogEvidence> evidence = Stream.of(logs.split(" ")).map(LogEvidence::valueOf).toList();
    for (int rank = 0; rank < World.SIZE; rank++) {
      end(rank, 0);
      world.logs.put(ranks.get(rank), evidence.get(rank));
    }

    after(Duration.ZERO);
    after(Duration.ofSeconds(30));

    assertThat(phases()).containsExactly(expected.split(" "));
    assertThat(world.atSite).as("the logs stay").hasSize(3);
  }

  @Test
  void aKilledRankFailsThoughRankZerosLogHasGoneWithItsPod() {
    end(0, 0);
    after(Duration.ZERO);
    world.deletePod(ranks.get(0));
    after(Duration.ZERO);
    end(1, 0);
    end(2, 0);
    world.logs.put(ranks.get(1), LogEvidence.NONE);

    after(Duration.ZERO);
    after(Duration.ofSeconds(30));

    assertThat(
            Stream.of(1, 2)
                .map(rank -> world.pods.get(ranks.get(rank)).at("/status/phase").asText()))
        .containsExactly("Failed", "Succeeded");
  }

  @Test
  void aLastLineThatArrivesLateFailsNobody() {
    IntStream.range(0, World.SIZE).forEach(rank -> end(rank, 0));
    world.logs.put(ranks.get(1), LogEvidence.UNFINISHED);
    after(Duration.ZERO);
    world.logs.clear();

    after(Duration.ofSeconds(20));

    assertThat(phases()).containsOnly("Succeeded");
  }

  @Test
  void theWorkersOfAHeadMayBeStoppedWithIt() {
    world.change(
        ranks.get(0), Fixtures.tree("{metadata: {annotations: {interlink.eu/gang-end: head}}}"));
    IntStream.range(0, World.SIZE).forEach(rank -> end(rank, 0));
    world.logs.put(ranks.get(1), LogEvidence.UNFINISHED);

    after(Duration.ZERO);

    assertThat(phases()).containsOnly("Succeeded");
  }

  @Test
  void aJobThatSlurmEndedHasFailedWhateverItsExitCode() {
    ranks.forEach(
        uid ->
            world.atSite.put(
                uid, Fixtures.tree("{terminated: {exitCode: 0, reason: SlurmJobTimeout}}")));

    after(Duration.ZERO);

    assertThat(phases()).containsOnly("Failed");
  }

  @Test
  void ranksThatOutliveAFailedHeadAreCancelled() {
    end(0, 1);

    after(Duration.ZERO);

    assertThat(phases()).containsOnly("Failed");
    assertThat(world.atSite).isEmpty();
  }

  @Test
  void deletingARankThatOutlivesTheHeadCancelsTheJob() {
    end(0, 0);
    after(Duration.ZERO);
    world.deletePod(ranks.get(1));

    after(Duration.ZERO);

    assertThat(phases()).containsExactly("Succeeded", "Failed");
    assertThat(world.atSite).isEmpty();
  }

  @Test
  void aWorkerThatSucceededMayBeDeletedWhileTheRestRun() {
    end(2, 0);
    after(Duration.ZERO);
    world.deletePod(ranks.get(2));
    after(Duration.ZERO);
    assertThat(phases()).containsExactly("Running", "Running");
    assertThat(world.atSite).containsOnlyKeys(ranks.get(0), ranks.get(1));
  }

  @Test
  void aHeadThatKubernetesFailedHasNotEndedAtTheSite() {
    world.change(ranks.get(0), Fixtures.tree("{status: {phase: Failed}}"));
    after(Duration.ZERO);
    assertThat(phases()).containsOnly("Failed");
    assertThat(world.atSite).isEmpty();
  }

  @Test
  void aFailedPodKeepsItsLogTailThoughItsOwnerChangesItMeanwhile() {
    ObjectNode failed = world.pods.get(ranks.get(1));
    end(1, 3);
    world.step =
        () -> {
          if (world.storedJobs().stream().anyMatch(job -> job.state() == State.CLOSING)) {
            world.change(ranks.get(1), Json.object());
          }
        };
    after(Duration.ZERO);
    assertThat(failed.at("/status/containerStatuses/0/state/terminated/message").asText())
        .isEqualTo("last line");
  }

  @Test
  void aCompleteSecondSetOfPodsWaitsUntilTheFirstJobHasEnded() {
    IntStream.range(0, World.SIZE).forEach(unused -> world.createPod());
    after(Duration.ofHours(1));
    assertThat(world.jobs).hasSize(1);
    IntStream.range(0, World.SIZE).forEach(rank -> end(rank, 0));
    after(Duration.ZERO);
    assertThat(world.jobs).hasSize(2);
  }

  @Test
  void aPodIsLostOnlyAfterTenMinutesOfAnswersThatDoNotKnowIt() {
    world.atSite.remove(ranks.get(1));
    after(Duration.ofHours(1));
    after(Duration.ofMinutes(9));
    assertThat(phases()).containsOnly("Running");
    after(Duration.ofMinutes(1));
    assertThat(phases()).containsOnly("Failed");
  }

  @Test
  void aJobWhoseRecordWasDeletedIsCancelledAndNotSentAgain() {
    world.records.clear();
    after(Duration.ZERO);
    assertThat(world.pods.values())
        .extracting(pod -> pod.at("/status/reason").asText())
        .containsOnly("RecordLost");
    assertThat(world.atSite).isEmpty();
    assertThat(world.jobs).hasSize(1);
  }

  @Test
  void aLeaderThatStalledAfterWinningTheRecordCallsOnlyUnderAFreshOne() {
    IntStream.range(0, World.SIZE).forEach(rank -> end(rank, 0));
    IntStream.range(0, World.SIZE).forEach(unused -> world.createPod());
    world.step =
        () -> {
          if (world.storedJobs().stream().anyMatch(job -> job.state() == State.SENDING)) {
            world.now = world.now.plusSeconds(151);
            world.step = () -> {};
          }
        };
    after(Duration.ZERO);
    assertThat(world.jobs).hasSize(1);
    assertThat(world.storedJobs())
        .extracting(RemoteJob::state)
        .containsExactlyInAnyOrder(State.FINISHED, State.PREPARED);
    after(Duration.ofSeconds(10));
    assertThat(world.jobs).hasSize(2);
  }

  @Test
  void aRunningGroupHasNoNewsAndNoTimer() {
    world.now = world.now.plusSeconds(10);

    assertThat(statuses.poll(world, SETTINGS.offload().timings("hpc"))).isEmpty();
    assertThat(reconciler.reconcile(World.GROUP))
        .isEqualTo(new OffloadReconciler.Wait(false, Optional.empty(), Optional.empty()));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 403, 429, 500})
  void anApiErrorWhilePackingFailsNoGroupHoweverOld(int code) {
    nextGroupTakes("{envFrom: [{configMapRef: {name: c}}]}");
    after(Duration.ZERO);
    world.sources =
        new PodSources() {
          @Override
          public Optional<Field> read(Kind kind, String name) {
            throw ApiFailures.of(code);
          }

          @Override
          public String token(Field pod, String audience, Duration lifetime) {
            throw ApiFailures.of(code);
          }
        };
    after(Duration.ofHours(1));
    after(Duration.ofHours(1));
    world.sources = new FixedSources("{kind: ConfigMap, metadata: {name: c}}");

    after(Duration.ofMinutes(1));

    assertThat(world.jobs).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404, 409, 500})
  void aWebhooksRefusalIsToldAndLeftToTheQueuesBackoff(int code) {
    end(2, 0);
    world.webhookAnswer = code;

    assertThatThrownBy(() -> after(Duration.ZERO)).isInstanceOf(ApiException.class);
    assertThat(world.refusals).containsExactly("PodUpdateRefused");

    world.webhookAnswer = 200;
    after(Duration.ZERO);
    assertThat(phases()).containsExactly("Running", "Running", "Succeeded");
  }

  @Test
  void aPodThatChangesBeforeItsPatchIsNoRefusal() {
    end(2, 0);
    world.step = () -> world.change(ranks.get(2), Json.object());

    after(Duration.ZERO);

    assertThat(phases()).containsOnly("Running");
    assertThat(world.refusals).isEmpty();
  }

  @Test
  void aGroupThatIsPutOffSaysWhyAtEachAttempt() {
    IntStream.range(0, World.SIZE).forEach(rank -> end(rank, 0));
    after(Duration.ZERO);
    IntStream.range(0, World.SIZE).forEach(unused -> world.createPod());
    world.siteIsDown = true;
    reconciler.reconcile(World.GROUP);
    world.told.clear();

    world.now = world.now.plus(Duration.ofHours(1));
    reconciler.reconcile(World.GROUP);

    assertThat(world.told).containsExactly("SiteUnavailable");
  }

  @Test
  void aGroupPastALimitFailsAtOnce() {
    nextGroupTakes("{env: [{name: A, value: x}" + ", {name: A, value: $(A)$(A)}".repeat(30) + "]}");

    after(Duration.ZERO);

    assertThat(reasons()).containsOnly("", "GroupTooLarge");
    assertThat(world.jobs).hasSize(1);
  }

  @Test
  void aLargeGroupWaitsWhileAnotherHoldsTheMemory() {
    nextGroupTakes("{args: [" + "x".repeat(1 << 20) + "]}");
    try (GroupMemory.Share other = groupMemory.share()) {
      other.accept(100 << 20);
      after(Duration.ofHours(1));
      assertThat(world.jobs).hasSize(1);
    }

    after(Duration.ZERO);

    assertThat(world.jobs).hasSize(2);
  }

  @Test
  void morePodsThanCanBeHeldAreFailed() {
    ObjectNode bulk = Json.object();
    IntStream.range(0, 20_000).forEach(i -> bulk.withObject("/metadata/labels").put("l" + i, ""));
    IntStream.range(0, 30).forEach(unused -> world.createPod());
    world.pods.keySet().stream().skip(World.SIZE).toList().forEach(uid -> world.change(uid, bulk));

    after(Duration.ZERO);

    assertThat(reasons()).contains("GroupTooLarge");
    assertThat(phases()).startsWith("Running", "Running", "Running");
  }

  @Test
  void aGroupWhoseOwnerCannotBeReadIsNotGivenUp() {
    IntStream.range(0, World.SIZE).forEach(rank -> end(rank, 0));
    world.createPod();
    world.owners = new GroupOwners(Map.of(), Optional.of("Job train cannot be read"), () -> false);

    after(Duration.ofHours(1));

    assertThat(reasons()).containsOnly("");
  }

  @Test
  void aDrainLetsAJobRunUntilItsGraceIsOver() {
    world.drain =
        Optional.of(
            new DrainRequest(
                world.now.plus(Duration.ofHours(1)), world.now.plus(Duration.ofHours(2))));
    after(Duration.ofMinutes(59));
    assertThat(world.storedJobs()).extracting(RemoteJob::state).containsExactly(State.SUBMITTED);
    after(Duration.ofMinutes(1));
    assertThat(List.of(world.records, world.atSite)).allMatch(Map::isEmpty);
  }

  @Test
  void aRecordOfALaterFormatIsLeftAlone() {
    world
        .records
        .values()
        .forEach(record -> record.putObject("data").put("record.json", "{\"format\": 2}"));
    assertThatThrownBy(() -> after(Duration.ZERO))
        .hasMessageContaining("has format 2 and this release reads only format 1");
    assertThat(world.atSite).hasSize(3);
  }

  @Test
  void theFirstFormatStaysReadable() {
    String stored =
        """
        {"format":1,"uid":"u","endpoint":"hpc","namespace":"team-a","group":"train","state":"submitted","since":"2030-01-01T00:00:00Z",\
        "attempts":2,"jobId":"4711","reason":"R","message":"M","members":[{"name":"p","uid":"1","outcome":"failed","deleted":true,"containers":["main"]}]}""";
    ObjectNode configMap = Json.object();
    configMap.putObject("data").put("record.json", stored);
    assertThat(
            JobRecords.write(JobRecords.read(Field.of(configMap))).at("/data/record.json").asText())
        .isEqualTo(stored);
  }

  private void after(Duration pause) {
    world.now = world.now.plus(pause);
    statuses.poll(world, SETTINGS.offload().timings("hpc"));
    reconciler.reconcile(World.GROUP);
  }

  private void end(int rank, int exitCode) {
    world.atSite.put(ranks.get(rank), Fixtures.tree("{terminated: {exitCode: " + exitCode + "}}"));
  }

  private List<String> phases() {
    return world.pods.values().stream().map(pod -> pod.at("/status/phase").asText()).toList();
  }

  private List<String> reasons() {
    return world.pods.values().stream().map(pod -> pod.at("/status/reason").asText()).toList();
  }

  /** Ends the running job, and creates the pods of the next with this container. */
  private void nextGroupTakes(String container) {
    IntStream.range(0, World.SIZE).forEach(rank -> end(rank, 0));
    IntStream.range(0, World.SIZE).forEach(unused -> world.createPod());
    ObjectNode fields = Fixtures.tree(container);
    world.pods.values().stream()
        .skip(World.SIZE)
        .forEach(pod -> pod.withObject("/spec/containers/0").setAll(fields));
  }
}
