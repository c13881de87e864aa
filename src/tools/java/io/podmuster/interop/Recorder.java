package io.podmuster.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.ControlPlane;
import io.podmuster.json.Field;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kinds.trainer.Trainer;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Level;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Recording;
import java.util.List;

/** Records what the real operators make of the gang samples, before Podmuster has touched it. */
final class Recorder {
  private static final List<Kind> KINDS =
      List.of(
          Trainer.TRAINING_RUNTIME,
          Trainer.TRAIN_JOB,
          JobSets.JOB_SET,
          Lws.DISAGGREGATED_SET,
          Lws.LEADER_WORKER_SET,
          Ray.RAY_JOB,
          Ray.RAY_CLUSTER,
          Kubeflow.MPI_JOB,
          Kinds.STATEFUL_SET,
          Kinds.JOB,
          Kinds.POD);

  private final Api api;

  Recorder(Site site) {
    // One namespace for all, and that of the replay, because LWS hashes it into a label.
    api = site.api().in(Fixtures.NAMESPACE).createNamespace();
  }

  void recordAll() {
    api.delete(Kinds.MUTATING_WEBHOOKS, "podmuster");
    ControlPlane.NODES.forEach(node -> api.patch(Kinds.NODE, node, "spec: {unschedulable: true}"));
    Recording.SAMPLES.forEach(this::record);
  }

  private void record(GangSample sample) {
    for (Field document : Fixtures.documents(sample.yaml(Level.WORKLOAD, Provider.COSCHEDULING))) {
      // Trainer's webhook may not yet have seen the runtime.
      Await.until(
          "the creation of " + sample, () -> api.tryCreate(document.node()), answer -> answer.ok());
    }
    Await.until("the pods of " + sample, () -> api.list(Kinds.POD).size() == sample.pods());
    System.out.println("Wrote " + Recording.write(sample, new Tidy(objects()).objects()));
    Await.until(
        "an empty namespace",
        () -> {
          api.emptyNamespace();
          return objects().isEmpty();
        });
  }

  private List<ObjectNode> objects() {
    return KINDS.stream()
        .flatMap(kind -> api.list(kind).stream().map(object -> typed(kind, object)))
        .toList();
  }

  /** The items of a built-in list do not say what they are. */
  private static ObjectNode typed(Kind kind, JsonNode object) {
    return ((ObjectNode) object).put("apiVersion", kind.apiVersion()).put("kind", kind.name());
  }
}
