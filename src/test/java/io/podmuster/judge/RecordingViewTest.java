package io.podmuster.judge;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.judge.RecordingView.Read;
import io.podmuster.kinds.trainer.Trainer;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import org.junit.jupiter.api.Test;

class RecordingViewTest {
  @Test
  void whatIsRememberedDoesNotGrowWithWhatAWorkloadNames() {
    RecordingView view = new RecordingView(ClusterView.BLIND);

    for (int i = 0; i < 1000; i++) {
      view.get(Kinds.RESOURCE_CLAIM_TEMPLATE, "team", "t" + i);
    }
    view.get(Trainer.TRAINING_RUNTIME, "team", "x".repeat(100_000));
    view.get(Kinds.LOCAL_QUEUE, "team", "gpus");

    assertThat(view.reads())
        .containsExactlyInAnyOrder(
            new Read(Kinds.RESOURCE_CLAIM_TEMPLATE, "team", ""),
            new Read(Trainer.TRAINING_RUNTIME, "team", ""),
            new Read(Kinds.LOCAL_QUEUE, "team", "gpus"));
  }
}
