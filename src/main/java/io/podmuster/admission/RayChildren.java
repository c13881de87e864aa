package io.podmuster.admission;

import io.podmuster.json.Field;
import io.podmuster.judge.Owners;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import io.podmuster.settings.QueueSettings;
import io.podmuster.workload.Adapters;
import io.podmuster.workload.Lifecycle;
import io.podmuster.workload.Submission;
import java.util.List;
import java.util.Set;

/**
 * Checks a child that KubeRay's default account writes. That account lies in the namespace
 * "default", where a tenant may be able to make one of the same name.
 */
final class RayChildren {
  private static final Set<Kind> OWNERS =
      Set.of(Kinds.RAY_CLUSTER, Kinds.RAY_JOB, Kinds.RAY_SERVICE);

  private RayChildren() {}

  /**
   * Whether the owner exists, is neither suspended nor finished, and was itself judged with the
   * devices that the child's pods ask for. Where the cache lags, the child is judged, and KubeRay
   * retries a refusal.
   */
  static boolean isCoveredByOwner(Submission child) {
    Field reference = Meta.controller(child.object());
    Kind kind = Kinds.of(reference).filter(OWNERS::contains).orElse(null);
    Field owner = Owners.find(reference, child.namespace(), child.cluster()).orElse(null);
    if (kind == null || owner == null || isSuspended(owner)) {
      return false;
    }
    List<Field> judged =
        templates(
            new Submission(kind, owner, child.namespace(), child.cluster(), child.settings()));
    QueueSettings queue = child.settings().queue();
    return Lists.all(
        templates(child),
        pod ->
            asksNoMore(pod, Field.ABSENT, queue)
                || Lists.any(judged, template -> asksNoMore(pod, template, queue)));
  }

  /** Kueue suspends a RayService through the cluster that it embeds. */
  private static boolean isSuspended(Field owner) {
    return Lifecycle.isAtRest(owner) || owner.get("spec", "rayClusterConfig", "suspend").isTrue();
  }

  private static List<Field> templates(Submission submission) {
    return Adapters.adapt(submission).stream()
        .flatMap(workload -> workload.templates().stream())
        .toList();
  }

  private static boolean asksNoMore(Field pod, Field template, QueueSettings queue) {
    Field claims = pod.get("spec", "resourceClaims");
    Resources asked = Resources.ofPod(pod);
    Resources allowed = Resources.ofPod(template);
    return (claims.items().isEmpty()
            || claims.node().equals(template.get("spec", "resourceClaims").node()))
        && asked.amounts().keySet().stream()
            .filter(queue::isAccelerator)
            .allMatch(name -> asked.get(name).compareTo(allowed.get(name)) <= 0);
  }
}
