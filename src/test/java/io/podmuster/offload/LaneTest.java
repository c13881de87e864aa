package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.Await;
import io.podmuster.offload.plan.GroupKey;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.settings.Settings;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LaneTest {
  @Test
  void callsThatHangInOneNamespaceHoldUpNoOther() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    Set<String> served = ConcurrentHashMap.newKeySet();
    World world =
        new World() {
          @Override
          public List<RemoteJob> jobs(GroupKey group) {
            if (group.namespace().equals("hangs")) {
              answer.join();
            }
            served.add(group.namespace());
            return List.of();
          }
        };
    // The lane without an endpoint never polls, so its Changes asks no cluster.
    try (Lane lane =
        new Lane(
            "",
            world,
            new Changes("", null, null, null),
            endpoint -> world,
            new Headroom(),
            () -> Settings.DEFAULTS,
            Clock.systemUTC())) {
      IntStream.range(0, 100).forEach(i -> lane.add(new GroupKey("hangs", "group-" + i)));
      lane.add(World.GROUP);

      Await.untilAsserted(() -> assertThat(served).containsExactly(World.GROUP.namespace()));
    } finally {
      answer.complete(true);
    }
  }
}
