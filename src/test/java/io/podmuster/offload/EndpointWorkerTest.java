package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Await;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EndpointWorkerTest {
  @Test
  void callsThatHangInOneNamespaceHoldUpNoOther() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    Set<String> served = ConcurrentHashMap.newKeySet();
    World world =
        new World() {
          @Override
          public List<RemoteJob> jobs(OffloadGroupKey group) {
            if (group.namespace().equals("hangs")) {
              answer.join();
            }
            served.add(group.namespace());
            return List.of();
          }
        };
    // The lane without an endpoint never polls, so its Changes asks no cluster.
    try (EndpointWorker worker =
        new EndpointWorker(
            "",
            world,
            new GroupScanner("", null, null, null),
            endpoint -> world,
            new GroupMemory(),
            () -> Settings.DEFAULTS,
            Clock.systemUTC())) {
      IntStream.range(0, 100).forEach(i -> worker.add(new OffloadGroupKey("hangs", "group-" + i)));
      worker.add(World.GROUP);

      Await.untilAsserted(() -> assertThat(served).containsExactly(World.GROUP.namespace()));
    } finally {
      answer.complete(true);
    }
  }
}
