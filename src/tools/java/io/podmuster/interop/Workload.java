package io.podmuster.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.Kubelet;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** One workload in a lane: what a user or a kubelet does to it, and what its pods must then do. */
final class Workload {
  // A scheduler binds in the background, after the round in which it decided.
  private static final Duration BINDING = Duration.ofSeconds(2);

  private final Lane lane;
  private final String name;
  private final Manifest manifest;
  private List<String> warnings = List.of();

  Workload(Lane lane, String file, String name) {
    this.lane = lane;
    this.name = name;
    manifest = new Manifest(file, name);
  }

  Workload set(String variable, Object value) {
    manifest.set(variable, value);
    return this;
  }

  /** Another level, unless this is a control. */
  Workload level(String level) {
    return manifest.get("LEVEL").isEmpty() ? this : set("LEVEL", level);
  }

  Workload apply() {
    warnings = lane.apply(manifest.render(lane));
    if (lane.api().exists(Kinds.CRON_JOB, name)) {
      // A missed run starts at once, where the shortest schedule would take up to a minute.
      lane.api()
          .patch(
              Kinds.CRON_JOB,
              name + "/status",
              "status: {lastScheduleTime: '%s'}"
                  .formatted(Instant.now().minus(Duration.ofDays(400))));
    }
    return this;
  }

  Workload scale(int units) {
    return set("UNITS", units).apply();
  }

  Workload warnedOf(String rule) {
    assertThat(warnings).as("the warnings of the last apply").anyMatch(text -> text.contains(rule));
    return this;
  }

  /** It is deleted, and a gang that needs the whole lane then starts. */
  void leave() {
    delete();
    lane.startGangOn(Lane.NODES);
  }

  void delete() {
    lane.api().delete(Fixtures.tree(manifest.render(lane)));
    awaitStopped();
  }

  /** The pods that have not ended and are not being deleted, by name. */
  List<Field> active() {
    return all().stream().filter(Members::isActive).toList();
  }

  List<Field> active(Predicate<Field> which) {
    return active().stream().filter(which).toList();
  }

  List<Field> bound() {
    return active(Pods::hasNode);
  }

  /** It has so many active pods, and each is bound. */
  Workload awaitBound(int pods) {
    lane.await("%s to have %d pods, all bound".formatted(name, pods), () -> has(pods, 0));
    return this;
  }

  /** So many pods are bound, and so many stay unbound although the scheduler has tried them. */
  Workload awaitWaiting(int bound, int waiting, Stuck why, String... words) {
    String state = "%s to have %d pods bound and %d turned down".formatted(name, bound, waiting);
    Runnable noneTooMany =
        () -> assertThat(bound().size()).as("bound pods of " + name).isLessThanOrEqualTo(bound);
    lane.await(
        state,
        () -> {
          noneTooMany.run();
          return has(bound, waiting);
        });
    lane.awaitRound();
    Await.stays(BINDING, noneTooMany);
    explained(why, words);
    return this;
  }

  /** Why says so, with these words, and status agrees. Returns its entry in status. */
  Field explained(Stuck why, String... words) {
    List<Field> documents = Fixtures.documents(manifest.render(lane));
    return lane.explain(documents.get(documents.size() - 1), why, words);
  }

  Workload awaitActive(int pods) {
    lane.await("%s to have %d pods".formatted(name, pods), () -> active().size() == pods);
    return this;
  }

  /** These pods are gone or have ended, and it has so many bound and waiting again. */
  void awaitReplaced(List<Field> old, int bound, int waiting) {
    awaitGone(old);
    lane.await(
        "%s to have %d pods bound again and %d turned down".formatted(name, bound, waiting),
        () -> has(bound, waiting));
  }

  /** These pods have ended, or are deleted. */
  void awaitGone(List<Field> pods) {
    List<String> uids = pods.stream().map(Meta::uid).toList();
    lane.await(
        "the end of " + pods.stream().map(Meta::name).toList(),
        () -> active(pod -> uids.contains(Meta.uid(pod))).isEmpty());
  }

  /** Only finished pods are left. */
  void awaitStopped() {
    lane.await(
        name + " to stop",
        () -> all().stream().allMatch(pod -> Pods.isFinished(pod) && !Meta.isTerminating(pod)));
  }

  /** Deletes pods as an eviction does, with their grace period. */
  void lose(List<Field> pods) {
    pods.forEach(pod -> lane.api().request("DELETE", lane.api().path(Kinds.POD, Meta.name(pod))));
  }

  void succeed(List<Field> pods) {
    pods.forEach(pod -> new Kubelet(lane.api()).succeed(Meta.name(pod)));
    awaitGone(pods);
  }

  void fail(Field pod) {
    new Kubelet(lane.api()).fail(Meta.name(pod));
  }

  private boolean has(int bound, int waiting) {
    List<Field> pods = active();
    return pods.size() == bound + waiting
        && pods.stream().filter(Pods::hasNode).count() == bound
        && pods.stream().filter(Members::isTurnedDown).count() == waiting;
  }

  private List<Field> all() {
    return lane.pods().stream().filter(pod -> pod.label(Manifest.OWNER).is(name)).toList();
  }
}
