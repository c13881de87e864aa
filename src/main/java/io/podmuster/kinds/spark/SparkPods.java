package io.podmuster.kinds.spark;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.MergedTree;
import java.util.List;

/**
 * Puts together what decides where a role's pods can run, as spark-submit and the operator's
 * sparkpod_defaulter.go do. Volumes and further containers are left out.
 */
final class SparkPods {
  private static final List<String> AS_IN_A_POD =
      List.of("affinity", "tolerations", "hostNetwork", "priorityClassName");

  private SparkPods() {}

  static Field template(SparkRole role, MergedTree tree) {
    Field entry = role.entry();
    Field template = tree.branch(Field.at(Json.object(), entry.path()));
    Field metadata = tree.object(template, "metadata", entry.path());
    for (String map : List.of("labels", "annotations")) {
      tree.object(metadata, map, entry.get(map).path());
      tree.mergeMember(metadata, map, entry.get("template", "metadata", map));
      tree.mergeMember(metadata, map, entry.get(map));
    }
    Field spec = tree.object(template, "spec", entry.path());
    AS_IN_A_POD.forEach(member -> tree.copy(spec, member, entry.get(member)));
    tree.copy(spec, "securityContext", entry.get("podSecurityContext"));
    tree.mergeMember(spec, "nodeSelector", role.spec().get("nodeSelector"));
    tree.mergeMember(spec, "nodeSelector", entry.get("nodeSelector"));
    tree.copy(spec, "schedulerName", scheduler(role));
    tree.copy(
        spec,
        "serviceAccountName",
        account(role).or(account(new SparkRole(SparkRole.DRIVER, role.spec()))));
    tree.set(spec, "containers", Json.object().arrayNode(), entry.path());
    tree.append(
        spec.get("containers"),
        Json.object().put("name", "spark-kubernetes-" + role.name()),
        entry.path());
    fillContainer(spec.get("containers").item(0), role, tree);
    return template;
  }

  /**
   * The batch scheduler "kube-scheduler" is the operator's name for coscheduling, and no pod's
   * scheduler.
   */
  private static Field scheduler(SparkRole role) {
    Field batch = role.spec().get("batchScheduler");
    return (batch.is("kube-scheduler") ? Field.ABSENT : batch)
        .or(role.entry().get("schedulerName"))
        .or(role.entry().get("template", "spec", "schedulerName"))
        .or(role.setting("spark.kubernetes.%s.scheduler.name"))
        .or(role.setting("spark.kubernetes.scheduler.name"));
  }

  private static Field account(SparkRole role) {
    return role.entry()
        .get("serviceAccount")
        .or(role.setting("spark.kubernetes.authenticate.%s.serviceAccountName"));
  }

  private static void fillContainer(Field container, SparkRole role, MergedTree tree) {
    Field entry = role.entry();
    tree.copy(container, "image", role.image());
    tree.copy(container, "securityContext", entry.get("securityContext"));
    Field resources = tree.object(container, "resources", entry.path());
    Field requests = tree.object(resources, "requests", entry.path());
    Field limits = tree.object(resources, "limits", entry.path());
    tree.copy(requests, "cpu", role.cpuRequest());
    // A limit below the request has a finding of its own.
    tree.copy(limits, "cpu", role.asksAboveItsLimit() ? role.cpuRequest() : role.cpuLimit());
    tree.copy(requests, "memory", role.memory());
    tree.copy(limits, "memory", role.memory());
    Field gpu = entry.get("gpu");
    if (!gpu.get("name").text().isEmpty() && gpu.get("quantity").numberOr(0) > 0) {
      tree.copy(limits, gpu.get("name").text(), gpu.get("quantity"));
    }
  }
}
