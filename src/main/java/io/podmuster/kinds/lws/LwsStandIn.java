package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.settings.LwsSettings;
import io.podmuster.settings.LwsSettings.ReplacementGate;
import io.podmuster.stamp.PodPaths;
import io.podmuster.stamp.Refusal;

/** The steps of LWS's pod webhook that must suit the controller's version and provider. */
final class LwsStandIn {
  private static final String DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";

  private LwsStandIn() {}

  /** On a pod that is {@code stamped} already, a link that is there stays. */
  static void stamp(LwsPod pod, LwsSettings settings, boolean stamped) {
    gate(pod, settings.replacementGate());
    Field asked = pod.annotation(LwsKeys.WORKLOAD_AWARE_SCHEDULING);
    switch (settings.provider()) {
      case VOLCANO -> link(pod, Volcano.SCHEDULER, LwsPodGroups.volcanoName(pod.object()), stamped);
      case KUBERNETES -> {
        if (!asked.text().isEmpty()) {
          Level level =
              LwsPodGroups.nativeLevel(pod.object())
                  .orElseThrow(
                      () ->
                          new Refusal(
                              LwsPod.UNUSABLE,
                              asked,
                              "\"%s\" is no scheduling level of LWS, so the pod's PodGroup cannot be named."
                                  .formatted(asked.text()),
                              "Remove the annotation from the template; the LWS controller sets it from spec.scheduling."));
          link(pod, Native.SCHEDULER, LwsPodGroups.nativeName(pod.object(), level), stamped);
        }
      }
      case NONE -> {
        if (!asked.text().isEmpty() && !stamped) {
          throw new Refusal(
              LwsPod.UNUSABLE,
              asked,
              "The pod belongs to a PodGroup of LWS's, but Podmuster's setting lws.provider is none, so it would start without its gang.",
              "Set lws.provider to the LWS controller's provider.");
        }
      }
    }
  }

  private static void gate(LwsPod pod, ReplacementGate which) {
    boolean wanted =
        pod.isLeader()
            && (which == ReplacementGate.ALL || (which == ReplacementGate.HASH && pod.isHash()));
    if (wanted
        && PodPaths.addGate(pod.patch(), LwsKeys.REPLACEMENT_GATE)
        && which == ReplacementGate.ALL
        && pod.isHash()) {
      // A scale-down should take the leaders that still wait. Only these controllers take the cost
      // off again.
      pod.patch().fill(PodPaths.annotation(DELETION_COST), "-100");
    }
  }

  private static void link(LwsPod pod, GangScheduler provider, String podGroup, boolean stamped) {
    Field link = provider.groupNameOn(pod.object());
    if (!stamped || link.text().isEmpty()) {
      pod.patch().set(link.path(), podGroup);
    }
  }
}
