package io.podmuster.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.kinds.lws.Lws;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DemoIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster().inNamespace("demo");

  @Test
  void theDemoShowsALeaderHeldThenBoundAndTwoRefusals() {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();

    new Demo(e2e.testbed(), new PrintStream(shown, true, StandardCharsets.UTF_8)).run();

    e2e.api().delete(Lws.LEADER_WORKER_SET, "serve");
    assertThat(shown.toString(StandardCharsets.UTF_8))
        .containsPattern("serve-\\S+ +serve-\\S+ +leader +podmuster.io/pod-group +<none>")
        .containsPattern("serve-\\S+ +3 +LeaderWorkerSet")
        .containsPattern("serve-\\S+ +serve-\\S+ +leader +<none> +node-\\d")
        .contains("dra.dangling-claim", "gang.two-mechanisms");
  }
}
