package io.podmuster.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Await;
import io.podmuster.testing.Provider;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** KAI's queues, and its eviction of gangs that stay below their minimum. */
final class KaiScenarios {
  /** Several times the grace period of {@link Setup#KAI_EVICTS_SOON}. */
  private static final Duration PAST_GRACE = Duration.ofSeconds(10);

  private KaiScenarios() {}

  static Stream<Scenario> all() {
    Stream<Scenario> evictions =
        Stream.of(true, false)
            .flatMap(
                older ->
                    Stream.of(
                            Subject.JOB,
                            Subject.STATEFULSET,
                            Subject.LWS,
                            Subject.JOBSET,
                            Subject.RAYCLUSTER,
                            Subject.MPIJOB)
                        .map(
                            kind ->
                                Scenario.whole(
                                    "kai/%sno-eviction-%s".formatted(older ? "older-" : "", kind),
                                    lane -> noEviction(lane, kind, older))));
    return Stream.concat(
            Stream.concat(
                    evictions,
                    Stream.of(
                        Scenario.whole("kai/eviction-on-request", KaiScenarios::evictionOnRequest)))
                .map(each -> each.with(Setup.KAI_EVICTS_SOON)),
            Stream.of(
                Scenario.whole("kai/queue", KaiScenarios::queue),
                Scenario.whole("kai/overwritten", KaiScenarios::overwritten)))
        .map(each -> each.on(Provider.KAI));
  }

  /**
   * @param older whether the group lacks the field that releases before 0.17 drop
   */
  private static void noEviction(Lane lane, Subject kind, boolean older) {
    int full = kind.pods(Lane.NODES);
    Workload workload = kind.in(lane, "w").apply().awaitBound(full);
    if (older) {
      lane.api()
          .patch(
              lane.groupKind(),
              workload.bound().get(0).annotation(Keys.POD_GROUP_NAME).text(),
              "spec: {stalenessGracePeriod: null}");
    }
    if (kind.has(Subject.Trait.SCALES)) {
      workload.scale(Lane.NODES + 1).awaitActive(kind.pods(Lane.NODES + 1));
      staysBound(workload, workload.bound());
      workload.scale(Lane.NODES - 1).awaitBound(kind.pods(Lane.NODES - 1));
      staysBound(workload, workload.bound());
    }
    int running = workload.bound().size();
    // LWS replaces a whole replica by itself.
    if (kind.podsPerUnit == 1) {
      lane.cordon(true, 0, 1, 2);
      List<Field> lost = workload.active(Members::hasGpus).subList(0, 1);
      workload.lose(lost);
      workload.awaitGone(lost);
      staysBound(workload, workload.bound());
      lane.cordon(false, 0, 1, 2);
    }
    if (kind.has(Subject.Trait.COMPLETES)) {
      workload.awaitBound(running).succeed(workload.bound().subList(0, 1));
      staysBound(workload, workload.bound());
    }
    workload.leave();
  }

  /** Shows that this KAI does evict, so that the other scenarios prove something. */
  private static void evictionOnRequest(Lane lane) {
    Workload job =
        lane.workload("job")
            .set("POD_ANNOTATIONS", "{kai.scheduler/staleness-grace-period: 1s}")
            .apply()
            .awaitBound(Lane.NODES);
    List<Field> running = job.bound();
    lane.cordon(true, 0, 1, 2);
    job.lose(running.subList(0, 1));
    job.awaitGone(running);
  }

  private static void staysBound(Workload workload, List<Field> pods) {
    Await.stays(
        PAST_GRACE,
        () ->
            assertThat(workload.bound().stream().map(Meta::uid))
                .containsAll(Lists.map(pods, Meta::uid)));
  }

  /** The queue's limit is two units, and its quota one. */
  private static void queue(Lane lane) {
    lane.workload("kai-queue").apply();
    String queued = "{kai.scheduler/queue: $LANE}";
    lane.workload("job", "large")
        .set("LABELS", queued)
        .apply()
        .warnedOf("queue.above-ceiling")
        .awaitWaiting(0, Lane.NODES, Stuck.IMPOSSIBLE, "KAI queue")
        .delete();
    lane.workload("job", "firm")
        .set("LABELS", "{kai.scheduler/queue: $LANE, priorityClassName: build}")
        .scale(2)
        .warnedOf("queue.above-ceiling")
        .awaitWaiting(0, 2, Stuck.IMPOSSIBLE, "not preemptible")
        .delete();
    Workload first = lane.workload("job", "first").set("LABELS", queued).scale(2).awaitBound(2);
    Workload second =
        lane.workload("job", "second")
            .set("LABELS", queued)
            .scale(1)
            .awaitWaiting(0, 1, Stuck.QUEUE_FULL);
    first.delete();
    second.awaitBound(1);
  }

  /** Without the annotation, the pod-grouper acts as releases before 0.15 always do. */
  private static void overwritten(Lane lane) {
    lane.cordon(true, 0, 1, 2);
    Workload job = lane.workload("job").apply().awaitActive(Lane.NODES);
    job.active()
        .forEach(
            pod ->
                lane.api()
                    .patch(
                        Kinds.POD,
                        Meta.name(pod),
                        "metadata: {annotations: {kai.scheduler/skip-podgrouper: null}}"));
    lane.await(
        "an Event",
        () ->
            lane.api().list(Kinds.EVENT).stream()
                .anyMatch(event -> event.path("reason").asText().equals("PodGroupOverwritten")));
    lane.cordon(false, 0, 1, 2);
    job.awaitBound(Lane.NODES);
  }
}
