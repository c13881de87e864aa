package io.podmuster.kinds.flux;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.json.Origins;
import io.podmuster.json.Work;
import io.podmuster.model.Count;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Submission;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.List;

/** MiniCluster, and the Ensemble whose members each become one. */
final class FluxAdapters {
  /** The CRD has a default image, which a file need not spell out. */
  private static final String DEFAULT_IMAGE = "default";

  private static final int STEPS_PER_CONTAINER = 40;

  private FluxAdapters() {}

  static List<Workload> miniCluster(Submission submission) {
    Field cluster = submission.object();
    return List.of(
        submission.workload(List.of(brokers(cluster))).withQueueLabels(jobLabels(cluster)));
  }

  /** The operator copies them to its Job, which is what Kueue sees. */
  private static Field jobLabels(Field cluster) {
    return cluster.get("spec", "jobLabels");
  }

  /** The Ensemble itself, without pods, and then each member's MiniCluster. */
  static List<Workload> ensemble(Submission submission) {
    List<Workload> workloads =
        new ArrayList<>(
            List.of(
                submission.workload(List.of()).withQueueLabels(jobLabels(submission.object()))));
    List<Field> members = submission.object().get("spec", "members").items();
    for (int i = 0; i < members.size(); i++) {
      Field written = members.get(i).get("minicluster", "spec");
      if (written.node().isObject()) {
        Field cluster = asCreated(written, submission.object().get("metadata", "name"), i);
        workloads.add(
            submission
                .workload(Flux.MINI_CLUSTER, cluster, List.of(brokers(cluster)))
                .withQueueLabels(jobLabels(cluster)));
      }
    }
    return workloads;
  }

  /** Whether a container runs the Flux broker. A lone one does, whatever it says. */
  static boolean runsFlux(Field container, Field spec) {
    return container.get("runFlux").isTrue() || spec.get("containers").node().size() == 1;
  }

  /**
   * A member's MiniCluster after the ensemble operator has named it and taken over its first
   * container.
   */
  private static Field asCreated(Field written, Field ensembleName, int index) {
    ObjectNode cluster = Json.object();
    cluster
        .putObject("metadata")
        .put("name", ensembleName.text().isEmpty() ? "" : ensembleName.text() + "-" + index);
    ObjectNode spec = written.node().deepCopy();
    spec.remove("network");
    if (spec.path("containers").path(0) instanceof ObjectNode first) {
      first.remove(List.of("command", "commands", "volumes"));
      first.put("runFlux", true).put("launcher", true);
    }
    cluster.set("spec", spec);
    Origins origins = new Origins();
    origins.put(cluster, "spec", written.path());
    return Field.computed(cluster, FieldPath.ROOT, origins);
  }

  private static PodSet brokers(Field cluster) {
    return PodSet.of(
        Roles.MAIN,
        cluster.get("spec"),
        template(cluster),
        Count.of(cluster.get("spec", "size"), 1));
  }

  /** The template of the operator's Job, as far as the user decides it. */
  private static Field template(Field cluster) {
    Field spec = cluster.get("spec");
    Field pod = spec.get("pod");
    Origins origins = new Origins();
    ObjectNode template = Json.object();
    ObjectNode metadata = template.putObject("metadata");
    ObjectNode podSpec = template.putObject("spec");
    origins.put(template, "metadata", pod.path());
    origins.put(template, "spec", pod.path());
    copy(pod, metadata, "labels", "annotations");
    copy(
        pod,
        podSpec,
        "schedulerName",
        "nodeSelector",
        "tolerations",
        "serviceAccountName",
        "runtimeClassName");
    podSpec.put("restartPolicy", pod.get("restartPolicy").textOr("OnFailure"));
    if (pod.get("resources").isPresent()) {
      podSpec.set("overhead", pod.get("resources").node());
      origins.put(podSpec, "overhead", pod.get("resources").path());
    }

    ArrayNode containers = podSpec.putArray("containers");
    origins.put(podSpec, "containers", spec.get("containers").path());
    for (Field container : spec.get("containers").items()) {
      // The operator names the Flux container itself, and a missing name is a fault of its own.
      String fallback = "flux-container-" + containers.size();
      containers.add(
          container(
              container,
              runsFlux(container, spec) ? fallback : container.get("name").textOr(fallback)));
    }
    Field view = spec.get("flux", "container");
    ArrayNode init =
        podSpec
            .putArray("initContainers")
            .add(container(view, view.get("name").textOr("flux-view")));
    origins.put(init, 0, view.path());
    return Field.computed(template, pod.path(), origins);
  }

  private static ObjectNode container(Field written, String name) {
    Work.spend(STEPS_PER_CONTAINER);
    ObjectNode container =
        Json.object().put("name", name).put("image", written.get("image").textOr(DEFAULT_IMAGE));
    copy(written, container, "resources", "securityContext");
    return container;
  }

  private static void copy(Field from, ObjectNode to, String... members) {
    for (String member : members) {
      if (from.get(member).isPresent()) {
        to.set(member, from.get(member).node());
      }
    }
  }
}
