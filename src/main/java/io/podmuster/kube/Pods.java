package io.podmuster.kube;

import io.podmuster.json.Field;
import java.util.ArrayList;
import java.util.List;

/** Reads pods and pod templates, which both have {@code metadata} and {@code spec}. */
public final class Pods {
  public static final String DEFAULT_SCHEDULER = "default-scheduler";

  private Pods() {}

  /** The regular containers, then the init containers, sidecars among them. */
  public static List<Field> containers(Field pod) {
    Field spec = pod.get("spec");
    List<Field> all = new ArrayList<>(spec.get("containers").items());
    all.addAll(spec.get("initContainers").items());
    return all;
  }

  /** A container's volume mounts, then its raw block devices. */
  public static List<Field> volumeUses(Field container) {
    List<Field> all = new ArrayList<>(container.get("volumeMounts").items());
    all.addAll(container.get("volumeDevices").items());
    return all;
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

  public static boolean isFinished(Field pod) {
    Field phase = pod.get("status").get("phase");
    return phase.is("Succeeded") || phase.is("Failed");
  }
}
