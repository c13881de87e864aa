package io.podmuster.interop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Consumer;

/** The configuration that a scenario needs: Podmuster's settings, and a change to Volcano's. */
enum Setup {
  STOCK("", configuration -> {}),
  QUEUE_REQUIRED("queue: {required: true}", configuration -> {}),
  /** KubeRay makes Volcano's PodGroups itself. */
  RAY_GANG_FLAG("gangFlags: {kuberay: volcano}", configuration -> {}),
  TOPOLOGY(
      "",
      configuration ->
          configuration
              .withArray("/tiers/1/plugins")
              .addObject()
              .put("name", "network-topology-aware")),
  QUEUE_TREE(
      "",
      configuration ->
          configuration
              .withArray("/tiers/1/plugins")
              .removeIf(plugin -> plugin.path("name").asText().equals("proportion"))
              .addObject()
              .put("name", "capacity")
              .put("enableHierarchy", true)),
  PREEMPTION(
      "gang: {minResources: false}",
      configuration -> configuration.put("actions", "enqueue, allocate, preempt, backfill")),
  VOLCANO_BY_DEFAULT("gang: {defaultScheduler: volcano}", configuration -> {}),
  KAI_BY_DEFAULT("gang: {defaultScheduler: kai-scheduler}", configuration -> {}),
  /** KAI evicts a gang that stays below its minimum for 3 s, in place of 60. */
  KAI_EVICTS_SOON("", configuration -> {}),
  /**
   * The training operator's MPIJob takes the place of the MPI operator's for good, so this comes
   * last.
   */
  MPI_V1("", configuration -> {});

  final String settings;
  final Consumer<ObjectNode> volcano;

  Setup(String settings, Consumer<ObjectNode> volcano) {
    this.settings = settings;
    this.volcano = volcano;
  }
}
