package io.podmuster.e2e.harness;

import io.podmuster.cluster.Threads;
import io.podmuster.fuzz.CostlyShapes;
import io.podmuster.kinds.flux.Flux;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/** Keeps costly dry runs in flight in one namespace, until it is closed or a minute has passed. */
public final class Flood implements AutoCloseable {
  private final List<Thread> callers = new ArrayList<>();
  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private volatile boolean isClosed;

  /** A quarter of the callers send pods, which are costly to stamp. */
  public Flood(Api api, int callerCount) {
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    String ensemble = Fixtures.tree(CostlyShapes.aliasedRules(12_000)).toString();
    String pod =
        Fixtures.tree(CostlyShapes.lwsPod(Integer.MAX_VALUE, CostlyShapes.TPU_CONTAINERS))
            .toString();
    for (int i = 0; i < callerCount; i++) {
      String body = i % 4 == 0 ? pod : ensemble;
      String path =
          api.path(i % 4 == 0 ? Kinds.POD : Flux.ENSEMBLE, "").replaceFirst("/$", "?dryRun=All");
      callers.add(
          Threads.start(
              "flood",
              () -> {
                while (!isClosed && System.nanoTime() - end < 0) {
                  answers.add(api.request("POST", path, "application/json", body));
                }
              }));
    }
  }

  public List<Answer> answers() {
    return List.copyOf(answers);
  }

  @Override
  public void close() {
    isClosed = true;
    Await.until("the flood to end", () -> callers.stream().noneMatch(Thread::isAlive));
  }
}
