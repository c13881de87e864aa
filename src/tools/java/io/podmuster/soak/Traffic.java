package io.podmuster.soak;

import io.podmuster.e2e.harness.Api;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps making gangs for every scheduler, as bare pods and as Jobs, and deletes each some time
 * after its last pod is released. A held pod is never deleted, since that would hide it.
 */
final class Traffic implements AutoCloseable {
  static final String GANG_LABEL = "soak";

  static final int SIZE = 4;
  private static final int MAKERS = 3;

  /** A machine too busy to delete what it makes gets less traffic, and not a growing heap of it. */
  private static final int MOST_UNDELETED = 15;

  private static final Duration LIFE = Duration.ofSeconds(2);
  private static final Duration RETRY = Duration.ofMillis(200);

  private record Gang(String name, long madeAt) {}

  private final Api api;
  private final Ledger ledger;
  private final Collection<Gang> gangs = new ConcurrentLinkedQueue<>();
  private final AtomicInteger serial = new AtomicInteger();
  private final AtomicInteger names = new AtomicInteger();
  private final List<CompletableFuture<Void>> makers = new ArrayList<>();
  private final CompletableFuture<Void> reaper;
  private volatile boolean making = true;
  private volatile boolean open = true;

  Traffic(Api api, Ledger ledger, Duration pause) {
    this.api = api;
    this.ledger = ledger;
    for (int i = 0; i < MAKERS; i++) {
      makers.add(repeat(() -> making, pause.multipliedBy(MAKERS), this::makeGang));
    }
    reaper = repeat(() -> open, RETRY, this::reap);
  }

  static void startThread(Runnable task) {
    Thread thread = new Thread(task, "soak");
    thread.setDaemon(true);
    thread.start();
  }

  /** A gang of bare pods that stays until it is given to {@link #retire}. */
  String bareGang(Scheduler scheduler) {
    String name = nextName();
    for (int i = 0; i < SIZE; i++) {
      create(member(name, i, SIZE, scheduler));
    }
    return name;
  }

  static String member(String gang, int index, int size, Scheduler scheduler) {
    return pod(
        gang,
        index,
        scheduler,
        "podmuster.io/gang: workload, podmuster.io/gang-name: " + gang,
        "podmuster.io/min-count: '" + size + "'");
  }

  /** Pods that wait for a group which is someone else's to make. */
  String heldGang(int size) {
    String name = nextName();
    IntStream.range(0, size).parallel().forEach(i -> create(guest(name, i)));
    return name;
  }

  static String guest(String gang, int index) {
    return pod(
        gang,
        index,
        Scheduler.COSCHEDULING,
        "podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: " + gang,
        "");
  }

  static String group(String name, int size) {
    return "{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: %s}, spec: {minMember: %d}}"
        .formatted(name, size);
  }

  void retire(String gang) {
    gangs.add(new Gang(gang, System.nanoTime()));
  }

  /** Fails if a thread has, so that a phase cannot pass for want of traffic. */
  void check() {
    Stream.concat(makers.stream(), Stream.of(reaper))
        .filter(CompletableFuture::isDone)
        .forEach(CompletableFuture::join);
  }

  void stopMaking() {
    making = false;
    makers.forEach(CompletableFuture::join);
  }

  void awaitEmpty() {
    Await.until("every gang to be released and deleted", () -> List.copyOf(gangs), List::isEmpty);
    Await.until("the last pod to go", () -> api.list(Kinds.POD).isEmpty());
  }

  /** By name, since a selector would make the API server read every pod. */
  boolean delete(String gang) {
    return Stream.concat(
            Stream.of(api.path(Kinds.JOB, gang)),
            ledger.podsOf(gang).stream().map(pod -> api.path(Kinds.POD, pod)))
        .map(
            path ->
                api.request("DELETE", path + "?gracePeriodSeconds=0&propagationPolicy=Background"))
        .allMatch(answer -> answer.ok() || answer.code() == 404);
  }

  private void makeGang() {
    if (gangs.stream().filter(this::isDue).count() > MOST_UNDELETED) {
      return;
    }
    int turn = serial.incrementAndGet();
    Scheduler scheduler = Scheduler.values()[turn % Scheduler.values().length];
    retire(turn % 4 == 1 ? job(scheduler) : bareGang(scheduler));
  }

  private String job(Scheduler scheduler) {
    String name = nextName();
    create(
        """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: %1$s, labels: {soak: %1$s}}
        spec:
          completionMode: Indexed
          completions: %2$d
          parallelism: %2$d
          template: {metadata: {labels: {soak: %1$s, podmuster.io/gang: workload}}, spec: %3$s}
        """
            .formatted(name, SIZE, spec(scheduler)));
    return name;
  }

  private static String pod(
      String gang, int index, Scheduler scheduler, String labels, String annotations) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: %s-%d, labels: {soak: %s, %s}, annotations: {%s}}, spec: %s}"
        .formatted(gang, index, gang, labels, annotations, spec(scheduler));
  }

  private static String spec(Scheduler scheduler) {
    return "{schedulerName: %s, restartPolicy: Never, terminationGracePeriodSeconds: 0, containers: [{name: main, image: soak}]}"
        .formatted(scheduler.schedulerName);
  }

  private String nextName() {
    return "gang-" + names.incrementAndGet();
  }

  /** Tries again as a controller would. A denial is no outage, and ends the soak. */
  private void create(String yaml) {
    Await.until(
        "a creation",
        () -> api.tryCreate(yaml),
        answer -> {
          if (answer.message().contains("denied the request")) {
            throw new AssertionError("A sound object was denied: " + answer.message());
          }
          return answer.ok() || answer.code() == 409 || !open;
        });
  }

  private void reap() {
    gangs.stream().filter(this::isDue).toList().parallelStream()
        .filter(gang -> open && delete(gang.name()))
        .forEach(gangs::remove);
  }

  private boolean isDue(Gang gang) {
    return System.nanoTime() - gang.madeAt() > LIFE.toNanos()
        && ledger.released(gang.name()) >= SIZE;
  }

  private static CompletableFuture<Void> repeat(
      BooleanSupplier goOn, Duration period, Runnable step) {
    return CompletableFuture.runAsync(
        () -> {
          while (goOn.getAsBoolean()) {
            long due = System.nanoTime() + period.toNanos();
            step.run();
            LockSupport.parkNanos(due - System.nanoTime());
          }
        },
        Traffic::startThread);
  }

  @Override
  public void close() {
    open = false;
    making = false;
    CompletableFuture.allOf(
            Stream.concat(makers.stream(), Stream.of(reaper)).toArray(CompletableFuture[]::new))
        .exceptionally(reported -> null)
        .join();
  }
}
