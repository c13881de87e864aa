package io.podmuster.e2e.offload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.offload.InterLinkDouble.Reply;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Whatever the site answers and whenever Podmuster dies, no job is doubled and none is left
 * unowned.
 */
class OffloadResultsIT extends OffloadCase {
  @TestFactory
  Stream<DynamicTest> answersAndLosses() {
    Map<String, Runnable> scenarios = new HashMap<>();
    for (int code : List.of(401, 403, 307, 503)) {
      scenarios.put(code + " is tried again with the same groupUID", () -> putOff(code));
    }
    scenarios.put("400 fails the group", () -> refused(400, "it answered 400 (invalid account)"));
    scenarios.put("404 fails the group", () -> refused(404, "has no /createPodGroup"));
    Map.of("500", 500, "502", 502, "504", 504, "timeout", -1, "reset", 0, "garbled", 200)
        .forEach(
            (name, code) ->
                scenarios.put(
                    name + " with a job behind it is followed, not repeated",
                    () -> unknownWithJob(name, code)));
    scenarios.put(
        "500 without a job fails the group in the end", OffloadResultsIT::unknownWithoutJob);
    scenarios.put("no connection is tried again", OffloadResultsIT::noConnection);
    scenarios.put(
        "a deleted member cancels the job before its owner's new pods are sent",
        OffloadResultsIT::deletedMember);
    scenarios.put(
        "a failed member cancels the job and keeps the log tails", OffloadResultsIT::failedMember);
    scenarios.put(
        "a member whose finalizer is stripped leaks no job", OffloadResultsIT::strippedFinalizer);
    scenarios.put("a job that the site forgets is closed", OffloadResultsIT::lostJob);
    scenarios.put(
        "pods stay until the site confirms their deletion", OffloadResultsIT::failingDelete);
    scenarios.put("a Job's ranks outlive rank 0", OffloadResultsIT::slowRank);
    scenarios.put(
        "a Job whose ranks an older plugin stops does not complete",
        OffloadResultsIT::stoppedRanks);
    scenarios.put(
        "a job that is cancelled in the queue has failed", OffloadResultsIT::cancelledInQueue);
    scenarios.put(
        "a pod whose probes have not passed runs, and is not ready", OffloadResultsIT::probing);
    scenarios.put(
        "a job that breaks the status request is lost alone, and none in an outage",
        OffloadResultsIT::purgedJob);
    return together(scenarios);
  }

  @Test
  void aKillBeforeDuringOrAfterTheCallDoublesNoJobAndLeaksNone() {
    plainGroup("after", "hpc", 2);
    plainGroup("orphan", "hpc", 2);
    SlurmJob after = awaitRunning("after");
    awaitRunning("orphan");
    SITE.faults.put("held/pinglink", -1);
    SITE.script("during", new Reply(-1, true, false));
    SITE.script("unsent", new Reply(-1, false, false));
    plainGroup("before", "held", 2);
    plainGroup("during", "hpc", 2);
    Await.until(
        "the ping", () -> SITE.calls.stream().anyMatch(call -> call.endpoint().equals("held")));
    awaitJob("during");
    plainGroup("unsent", "hasty", 2);
    Await.until("the call", () -> !SITE.groupCalls("unsent").isEmpty());

    e2e.podmuster().killAll();
    assertThat(SITE.groupCalls("before")).isEmpty();
    SITE.faults.remove("held/pinglink");
    after.setAll(SUCCEEDED);
    e2e.api().delete(Kinds.POD, "orphan-1");
    assertThat(e2e.api().tryLiftGate("after-0", Keys.OFFLOAD_GATE).ok())
        .as("the gate holds while Podmuster is down")
        .isFalse();
    e2e.podmuster().start();

    awaitRunning("before");
    awaitRunning("during");
    awaitPhases("after", "Succeeded", "Succeeded");
    awaitClosed("orphan", "MemberDeleted");
    awaitClosed("unsent", "SubmissionLost");
    assertThat(List.of("before", "during", "after", "orphan", "unsent"))
        .allSatisfy(app -> assertThat(SITE.groupCalls(app)).hasSize(1));
  }

  private static void purgedJob() {
    SITE.statusCaches.put("purging", Duration.ofMillis(1200));
    plainGroup("purged", "purging", 2);
    plainGroup("healthy", "purging", 2);
    SlurmJob purged = awaitRunning("purged");
    SlurmJob healthy = awaitRunning("healthy");
    SITE.faults.put("purging/status", 500);
    Await.stays(
        Duration.ofSeconds(5),
        () -> assertThat(List.of(purged, healthy)).noneMatch(SlurmJob::isCancelled));
    purged.purge();
    healthy.set(1, SUCCEEDED);

    SITE.faults.remove("purging/status");

    awaitPhases("healthy", "Running", "Succeeded");
    awaitClosed("purged", "MemberLost");
    assertThat(healthy.isCancelled()).isFalse();
  }

  private static void slowRank() {
    e2e.api().create(indexedJob("slow", 2, 0));
    SlurmJob job = awaitRunning("slow");

    job.set(0, SUCCEEDED);
    awaitPhases("slow", "Succeeded", "Running");
    job.set(1, SUCCEEDED);

    e2e.await(Kinds.JOB, "slow", found -> found.at("/status/completionTime").isTextual());
  }

  private static void stoppedRanks() {
    SITE.stopsWithRankZero.add("early");
    e2e.api().create(indexedJob("cut", 3, 0).replace("offload: hpc", "offload: early"));
    SlurmJob job = awaitJob("cut");
    job.set(1, RUNNING);

    job.set(0, SUCCEEDED);

    assertThat(awaitPhases("cut", "Succeeded", "Failed", "Failed"))
        .extracting(pod -> pod.at("/status/reason").asText())
        .containsExactly("", "StoppedAtSite", "StoppedAtSite");
    e2e.await(
        Kinds.JOB,
        "cut",
        found -> found.at("/status/conditions").findValuesAsText("type").contains("Failed"));
  }

  private static void cancelledInQueue() {
    plainGroup("scancel", "hpc", 2);

    awaitJob("scancel").end(0);

    awaitPhases("scancel", "Failed", "Failed");
  }

  private static void probing() {
    plainGroup("probing", "hpc", 1);

    awaitJob("probing").setAll("{waiting: {reason: Waiting for probes to be ready.}}");

    JsonNode container = awaitPhases("probing", "Running").get(0).at("/status/containerStatuses/0");
    assertThat(container.path("state").has("running")).isTrue();
    assertThat(container.path("ready").asBoolean()).isFalse();
  }

  private static void putOff(int code) {
    String app = "code" + code;
    SITE.script(app, new Reply(code, false, false));
    plainGroup(app, "hpc", 2);
    awaitRunning(app);
    e2e.awaitEvent(app + "-0", "it answered " + code);
    assertThat(SITE.groupCalls(app))
        .hasSize(2)
        .extracting(InterLinkDouble.Call::session)
        .containsOnly(SITE.groupCalls(app).get(0).session());
  }

  private static void refused(int code, String explanation) {
    String app = "code" + code;
    SITE.script(app, new Reply(code, false, false));
    plainGroup(app, "hpc", 2);
    assertThat(awaitClosed(app, "SiteRefused"))
        .allSatisfy(
            pod -> {
              assertThat(pod.at("/status/message").asText()).contains(explanation);
              assertThat(SITE.deletedUids()).doesNotContain(pod.at("/metadata/uid").asText());
            });
    assertThat(SITE.groupCalls(app)).hasSize(1);
  }

  private static void unknownWithJob(String name, int code) {
    String app = "unknown-" + name;
    SITE.script(app, new Reply(code, true, code == 200));
    plainGroup(app, code < 0 ? "hasty" : "hpc", 2);
    awaitRunning(app).setAll(SUCCEEDED);
    awaitPhases(app, "Succeeded", "Succeeded");
    assertThat(SITE.groupCalls(app)).hasSize(1);
  }

  private static void unknownWithoutJob() {
    SITE.script("nothing", new Reply(500, false, false));
    plainGroup("nothing", "hasty", 2);
    assertThat(awaitClosed("nothing", "SubmissionLost"))
        .extracting(pod -> pod.at("/metadata/uid").asText())
        .isSubsetOf(SITE.deletedUids());
    assertThat(SITE.groupCalls("nothing")).hasSize(1);
  }

  private static void noConnection() {
    plainGroup("late", "late", 2);
    e2e.awaitEvent("late-0", "no connection could be made");
    SITE.listen(LATE_PORT, null);
    awaitRunning("late");
    assertThat(SITE.groupCalls("late")).hasSize(1);
  }

  private static void deletedMember() {
    e2e.api().create(indexedJob("replaced", 2, 6));
    SlurmJob first = awaitRunning("replaced");
    e2e.api().delete(Kinds.POD, pods("replaced").get(1).at("/metadata/name").asText());
    SlurmJob second =
        Await.until("a second job", () -> SITE.jobs("replaced"), jobs -> jobs.size() > 1).get(1);
    assertThat(first.isCancelled()).isTrue();
    assertThat(second.uids).hasSize(2).doesNotContainAnyElementsOf(first.uids);
    second.setAll(SUCCEEDED);
    e2e.await(Kinds.JOB, "replaced", job -> job.at("/status/completionTime").isTextual());
    assertThat(SITE.groupCalls("replaced")).hasSize(2);
  }

  private static void failedMember() {
    plainGroup("broken", "hpc", 2);
    awaitRunning("broken").set(1, "{terminated: {exitCode: 3}}");
    assertThat(awaitClosed("broken", "MemberFailed"))
        .map(pod -> pod.at("/status/containerStatuses/0/state/terminated"))
        .extracting(
            ended -> ended.path("exitCode").asInt(),
            ended -> ended.path("message").asText().replaceFirst("(?s).*(?=started)", ""))
        .containsExactly(
            tuple(137, "started\noutput of broken-0/main\n"),
            tuple(3, "started\noutput of broken-1/main\n"));
  }

  private static void strippedFinalizer() {
    plainGroup("stripped", "hpc", 1);
    SlurmJob job = awaitRunning("stripped");
    e2e.api().patch(Kinds.POD, "stripped-0", "{metadata: {finalizers: null}}");
    e2e.api().delete(Kinds.POD, "stripped-0");
    awaitNoRecord("stripped");
    assertThat(job.isCancelled()).isTrue();
  }

  private static void lostJob() {
    plainGroup("lost", "hasty", 2);
    awaitRunning("lost").setAll("{}");
    awaitClosed("lost", "MemberLost");
  }

  private static void failingDelete() {
    plainGroup("stuck", "stubborn", 2);
    SlurmJob job = awaitRunning("stuck");
    SITE.faults.put("stubborn/delete", 500);
    e2e.api().delete(Kinds.POD, "stuck-1");
    e2e.awaitEvent("stuck-0", "it answered 500 to /delete");
    assertThat(pods("stuck")).hasSize(2);
    assertThat(job.isCancelled()).isFalse();
    SITE.faults.remove("stubborn/delete");
    assertThat(awaitClosed("stuck", "MemberDeleted")).hasSize(1);
  }
}
