package io.podmuster.interop;

import java.util.List;
import java.util.Locale;

/** An upstream project: where it installs, its programs, and its manifests at upstream's paths. */
enum Project {
  VOLCANO(
      "volcano-system",
      List.of("vc-scheduler", "vc-controller-manager", "vc-webhook-manager"),
      "installer/volcano-development.yaml"),
  SCHEDULER_PLUGINS(
      "scheduler-plugins",
      List.of("coscheduling"),
      "config/crd/bases/scheduling.x-k8s.io_podgroups.yaml",
      "manifests/install/charts/as-a-second-scheduler"),
  LWS("lws-system", List.of("lws"), "config/default"),
  JOBSET("jobset-system", List.of("jobset"), "config/default"),
  // Not its overlay, which downloads JobSet.
  TRAINER(
      "kubeflow-system",
      List.of("trainer"),
      "manifests/base/crds",
      "manifests/base/rbac",
      "manifests/base/manager",
      "manifests/base/webhook"),
  KUBERAY("default", List.of("kuberay"), "ray-operator/config/default"),
  MPI_OPERATOR("mpi-operator", List.of("mpi-operator"), "manifests/overlays/standalone"),
  KUEUE("kueue-system", List.of("kueue"), "config/default"),
  KAI_SCHEDULER(
      "kai-scheduler",
      List.of("kai-scheduler", "kai-binder", "kai-podgrouper"),
      "deployments/kai-scheduler"),
  TRAINING_OPERATOR("kubeflow", List.of("training-operator"), "manifests/overlays/standalone");

  static final String STOCK_RUNTIME = "trainer/manifests/base/runtimes/torch_distributed.yaml";

  final String namespace;
  final List<String> programs;
  final List<String> manifests;

  Project(String namespace, List<String> programs, String... manifests) {
    this.namespace = namespace;
    this.programs = programs;
    this.manifests = List.of(manifests);
  }

  String folder() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
