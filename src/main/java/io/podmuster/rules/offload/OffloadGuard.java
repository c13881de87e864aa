package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps an offloaded pod from also running in the cluster, and from being sent twice. This is no
 * rule: no severity, policy or exemption softens it.
 */
public final class OffloadGuard {
  public static final String ID = "offload.protected-field";

  private OffloadGuard() {}

  /** What is wrong with an update of a pod by a user. Removing a finalizer is never among it. */
  public static List<Finding> check(Field pod, Field before, String user, Settings settings) {
    List<Finding> findings = new ArrayList<>(0);
    Field endpoint = pod.label(Keys.OFFLOAD);
    if (!Pods.hasGate(before, Keys.OFFLOAD_GATE)) {
      if (endpoint.isPresent() && before.label(Keys.OFFLOAD).isAbsent()) {
        findings.add(
            deny(
                endpoint,
                "A pod can be offloaded only when it is created.",
                "Create a new pod with the label."));
      }
      return findings;
    }
    if (!Pods.hasGate(pod, Keys.OFFLOAD_GATE)) {
      findings.add(
          deny(
              pod.get("spec", "schedulingGates"),
              "Nobody may lift the gate %s: the pod would run in the cluster as well as at the site."
                  .formatted(Keys.OFFLOAD_GATE),
              "To run it in the cluster, delete the pod and create it without the label %s."
                  .formatted(Keys.OFFLOAD)));
    }
    for (String key : List.of(Keys.OFFLOAD, Keys.GROUP)) {
      if (!pod.label(key).node().equals(before.label(key).node())) {
        findings.add(
            deny(
                pod.label(key),
                "The label ties the pod to its remote job and cannot change.",
                "Delete the pod and create a new one."));
      }
    }
    for (String key : List.of(OffloadKeys.JOB_UID, OffloadKeys.JOB_ID)) {
      if (!pod.annotation(key).node().equals(before.annotation(key).node())
          && !isPodmuster(user, settings)) {
        findings.add(
            deny(
                pod.annotation(key),
                "The annotation ties the pod to its remote job. Only Podmuster writes it, and \"%s\" is not Podmuster's user."
                    .formatted(user),
                "Leave the annotation as it is. If Podmuster does run as this user, name it in the setting offload.controllerUser."));
      }
    }
    return findings;
  }

  private static boolean isPodmuster(String user, Settings settings) {
    String named = settings.offload().controllerUser();
    return named.isEmpty()
        ? user.startsWith("system:serviceaccount:" + settings.server().namespace() + ":")
        : user.equals(named);
  }

  private static Finding deny(Field at, String message, String fix) {
    return new Finding(ID, Severity.DENY, at.path(), message, fix);
  }
}
