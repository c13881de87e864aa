package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.util.Optional;

/** The setting {@code gang.defaultScheduler}, for admission and the rules alike. */
public final class DefaultScheduler {
  private DefaultScheduler() {}

  /**
   * The scheduler that a pod, or the pods of a template, are given. One that has a node, runs
   * elsewhere or names someone's group keeps its own.
   */
  public static Optional<String> of(Field pod, Context context) {
    String chosen = context.settings().gang().defaultScheduler();
    boolean applies =
        !chosen.isEmpty()
            && Pods.scheduler(pod).equals(Pods.DEFAULT_SCHEDULER)
            && Level.of(pod).isPresent()
            && !Pods.hasNode(pod)
            && pod.label(Keys.OFFLOAD).isAbsent()
            && !Meta.isStored(pod);
    if (!applies) {
      return Optional.empty();
    }
    Schedulers known = context.registry().schedulers();
    Optional<GangScheduler> provider = known.providerOf(chosen, context.settings());
    return Lists.all(
            known.all(),
            each -> each.groupNameOn(pod).text().isEmpty() || provider.equals(Optional.of(each)))
        ? Optional.of(chosen)
        : Optional.empty();
  }
}
