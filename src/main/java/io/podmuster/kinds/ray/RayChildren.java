package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import io.podmuster.model.Context;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Submission;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.settings.QueueSettings;
import java.util.List;

/**
 * Checks a child that KubeRay's default account writes. That account lies in the namespace
 * "default", where a tenant may be able to make one of the same name.
 */
final class RayChildren {
  private static final String ACCOUNT = "system:serviceaccount:default:kuberay-operator";

  private RayChildren() {}

  /**
   * Whether the owner exists, is neither suspended nor finished, and was itself judged with the
   * devices that the child's pods ask for. Where the cache lags, the child is judged, and KubeRay
   * retries a refusal.
   */
  static boolean isWrittenByKubeRay(String user, Submission child) {
    Context context = child.context();
    if (!user.equals(ACCOUNT) || !child.settings().policy().trustsUsualAccounts()) {
      return false;
    }
    Field owner =
        OwnerChain.find(Meta.controller(child.object()), child.namespace(), context)
            .orElse(Field.ABSENT);
    WorkloadKind kind = context.registry().definitionFor(owner).orElse(null);
    if (kind == null || kind.lifecycle().isAtRest(owner)) {
      return false;
    }
    List<Field> judged = templates(context.adapt(kind.api(), owner, child.namespace()));
    QueueSettings queue = child.settings().queue();
    return Lists.all(
        templates(context.adapt(child.kind().api(), child.object(), child.namespace())),
        pod ->
            asksNoMore(pod, Field.ABSENT, queue)
                || Lists.any(judged, template -> asksNoMore(pod, template, queue)));
  }

  private static List<Field> templates(List<Workload> workloads) {
    return workloads.stream().flatMap(workload -> workload.templates().stream()).toList();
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
