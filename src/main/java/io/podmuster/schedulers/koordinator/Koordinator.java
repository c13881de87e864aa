package io.podmuster.schedulers.koordinator;

import io.podmuster.kube.Kind;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Integration;
import io.podmuster.rules.RuleList;

/** The Koordinator scheduler. */
public final class Koordinator {
  public static final Kind POD_GROUP =
      Kind.namespaced("scheduling.sigs.k8s.io", "PodGroup", "podgroups", "v1alpha1");

  private static final String LABEL = "pod-group.scheduling.sigs.k8s.io";
  static final String ANNOTATION = "gang.scheduling.koordinator.sh/name";

  /** Podmuster never takes this link off a template. */
  private static final GangScheduler.Link LINK =
      new GangScheduler.Link(
          pod -> pod.label(LABEL).or(pod.label(LABEL + "/name")).or(pod.annotation(ANNOTATION)),
          pod -> {},
          "the annotation " + ANNOTATION);

  public static final GangScheduler SCHEDULER =
      new GangScheduler("koordinator", "Koordinator", "koord-scheduler", LINK)
          .with(GangScheduler.Feature.WORKS_WITHOUT_POD_GROUP)
          .withPodGroups(POD_GROUP)
          .withMinimumOnPod(
              pod ->
                  pod.label(LABEL + "/min-available")
                      .or(pod.annotation("gang.scheduling.koordinator.sh/min-available")));

  public static final Integration INTEGRATION =
      Integration.of(
              SCHEDULER,
              new Integration.KeyMark("scheduling.koordinator.sh/", true),
              RuleList.before("gang.above-kueue-count", new KoordinatorNoMinimum()))
          .consulting(POD_GROUP)
          .readingKeys("pod-group");

  private Koordinator() {}
}
