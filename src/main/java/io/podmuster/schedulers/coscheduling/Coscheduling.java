package io.podmuster.schedulers.coscheduling;

import io.podmuster.kube.Kind;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Integration;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.gang.KeyHome;

/** A kube-scheduler that runs the coscheduling plugin. */
public final class Coscheduling {
  private static final String GROUP = "scheduling.x-k8s.io";

  public static final Kind POD_GROUP = Kind.namespaced(GROUP, "PodGroup", "podgroups", "v1alpha1");
  public static final String LABEL = GROUP + "/pod-group";

  public static final GangScheduler SCHEDULER =
      new GangScheduler(
              "coscheduling",
              "coscheduling",
              "scheduler-plugins-scheduler",
              GangScheduler.Link.label(LABEL))
          .with(
              GangScheduler.Feature.PROVIDER,
              GangScheduler.Feature.PLUGIN,
              GangScheduler.Feature.COUNTS_ONLY)
          .withPodGroups(POD_GROUP);

  public static final Integration INTEGRATION =
      Integration.of(
              SCHEDULER,
              new CoschedulingProvider(),
              new CoschedulingReports(),
              WorkloadKind.ofGroups(POD_GROUP),
              KeyHome.podLabels("Coscheduling", LABEL))
          .readingKeys(GROUP + "/");

  private Coscheduling() {}
}
