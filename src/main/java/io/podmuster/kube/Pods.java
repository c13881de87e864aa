package io.podmuster.kube;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import java.util.List;
import java.util.OptionalLong;

/** Reads pods and pod templates, which both have {@code metadata} and {@code spec}. */
public final class Pods {
  public static final String DEFAULT_SCHEDULER = "default-scheduler";

  /** The label that a Deployment puts on the pods of each of its ReplicaSets. */
  public static final String TEMPLATE_HASH = "pod-template-hash";

  private static final String COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index";

  private Pods() {}

  /** The regular containers, then the init containers, sidecars among them. */
  public static List<Field> containers(Field pod) {
    Field spec = pod.get("spec");
    List<Field> containers =
        Lists.concat(spec.get("containers").items(), spec.get("initContainers").items());
    // Whoever asks has more to do for each than reading it.
    Work.spend(25L * containers.size());
    return containers;
  }

  /** A container's volume mounts, then its raw block devices. */
  public static List<Field> volumeUses(Field container) {
    return Lists.concat(
        container.get("volumeMounts").items(), container.get("volumeDevices").items());
  }

  public static String scheduler(Field pod) {
    return pod.get("spec").get("schedulerName").textOr(DEFAULT_SCHEDULER);
  }

  public static List<String> gates(Field pod) {
    return pod.get("spec").get("schedulingGates").items().stream()
        .map(gate -> gate.get("name").text())
        .toList();
  }

  public static boolean hasGate(Field pod, String gate) {
    return pod.get("spec").get("schedulingGates").named(gate).isPresent();
  }

  public static boolean hasNode(Field pod) {
    return !pod.get("spec").get("nodeName").text().isEmpty();
  }

  public static boolean hasSucceeded(Field pod) {
    return pod.get("status").get("phase").is("Succeeded");
  }

  public static boolean isFinished(Field pod) {
    Field phase = pod.get("status").get("phase");
    return phase.is("Succeeded") || phase.is("Failed");
  }

  /** The index that an Indexed Job gives its pod. */
  public static OptionalLong completionIndex(Field pod) {
    return Ordinals.parse(pod.annotation(COMPLETION_INDEX).or(pod.label(COMPLETION_INDEX)).text());
  }
}
