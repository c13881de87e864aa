package io.podmuster.rules.fit;

import io.podmuster.fit.Misfit;
import io.podmuster.rules.Rule;
import java.util.List;

/** The rules that hold a workload against the cluster's nodes and devices. */
public final class FitRules {
  public static final List<Rule> ALL =
      List.of(
          new MisfitRule(
              "fit.no-node",
              Misfit.Reason.NO_NODE,
              "A pod's selector, affinity, tolerations, topology keys or volumes leave it no node. The finding names the demand that removes the last one."),
          new MisfitRule(
              "fit.missing-resource",
              Misfit.Reason.MISSING_RESOURCE,
              "A pod asks for an extended resource that no node advertises and no DeviceClass serves. A scheduler may be set up to ignore it, so this never denies."),
          new MisfitRule(
              "fit.pod-too-large",
              Misfit.Reason.POD_TOO_LARGE,
              "A pod asks for more than any node that it may use has, so it stays Pending even on an empty cluster."),
          new MisfitRule(
              "fit.no-device",
              Misfit.Reason.NO_DEVICE,
              "No node has the DRA devices that a pod's claims ask for, going by the ResourceSlices and the CEL selectors."),
          new MisfitRule(
              "fit.no-room",
              Misfit.Reason.NO_ROOM,
              "Each pod fits a node, but the pods that must run together do not fit the empty cluster: for lack of resources or devices, or through host ports, anti-affinity or spread."),
          new MisfitRule(
              "fit.no-domain",
              Misfit.Reason.NO_DOMAIN,
              "Pods must stay within one rack, zone or other topology domain, and none is large enough, or too few are."),
          new MisfitRule(
              "fit.one-node-volume",
              Misfit.Reason.ONE_NODE_VOLUME,
              "Pods share a ReadWriteOnce claim and do not fit one node. The scheduler does not check this, so the pods on other nodes hold their resources and wait for the volume."),
          new OnePodVolume(),
          new BesideDaemons(),
          new FailingSelector(),
          new ComputeDomainSize());

  private FitRules() {}
}
