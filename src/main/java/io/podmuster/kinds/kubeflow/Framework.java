package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A kind of the training operator, and what its validation asks of the roles. It follows 1.9,
 * pkg/webhooks and mpi_validation.go.
 *
 * @param specs the member of the spec that holds the roles
 * @param container the name that one container of each role must have; empty if any will do
 * @param roles the roles that it takes; empty if it takes any
 * @param head the role that must be there, with one pod; empty if none must
 */
record Framework(Kind kind, String specs, String container, List<String> roles, String head) {
  static final Framework TENSORFLOW =
      new Framework(api("TFJob"), "tfReplicaSpecs", "tensorflow", List.of(), "");
  static final Framework XGBOOST =
      new Framework(
          api("XGBoostJob"), "xgbReplicaSpecs", "xgboost", List.of("Master", "Worker"), "Master");
  static final Framework JAX =
      new Framework(api("JAXJob"), "jaxReplicaSpecs", "jax", List.of("Worker"), "");
  static final Framework PADDLE =
      new Framework(
          api("PaddleJob"), "paddleReplicaSpecs", "paddle", List.of("Master", "Worker"), "");
  static final Framework MPI =
      new Framework(
          api("MPIJob"), "mpiReplicaSpecs", "", List.of("Launcher", "Worker"), "Launcher");

  static final List<Framework> ALL = List.of(TENSORFLOW, XGBOOST, JAX, PADDLE, MPI);

  private static Kind api(String name) {
    return Kind.namespaced("kubeflow.org", name, name.toLowerCase(Locale.ROOT) + "s", "v1");
  }

  static Optional<Framework> of(Workload workload) {
    return Lists.first(ALL, each -> workload.is(each.kind()));
  }

  Field specsOf(Field job) {
    return job.get("spec", specs);
  }

  FieldTypes fieldTypes() {
    List<String> usual =
        roles.isEmpty() ? List.of("Chief", "Master", "PS", "Worker", "Evaluator") : roles;
    // The MPI operator's kind has the name MPIJob among these types.
    String name = "Training" + kind.name();
    return Kubeflow.TYPES.describing(
        name,
        name
            + " metadata:Meta spec.runPolicy:Run "
            + String.join(
                " ", Lists.map(usual, role -> "spec." + specs + "." + role + ":Replica")));
  }
}
