package io.podmuster.fit;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.LimitRanges;
import io.podmuster.model.Integration;
import io.podmuster.model.PodSet;
import io.podmuster.model.Registry;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A template as admission will complete it. What may or may not be added is taken in the pod's
 * favour.
 */
final class AdmittedPod {
  private static final String DEFAULT_TOLERATIONS =
      "scheduler.alpha.kubernetes.io/defaultTolerations";

  private final PodSet set;
  private final Workload workload;
  private final ClusterView cluster;
  private final KueueRoute kueue;
  private final Lookup runtimeClass;

  AdmittedPod(PodSet set, Workload workload, ClusterView cluster, KueueRoute kueue) {
    this.set = set;
    this.workload = workload;
    this.cluster = cluster;
    this.kueue = kueue;
    String name = set.spec().get("runtimeClassName").text();
    this.runtimeClass =
        name.isEmpty() || isAdmitted(set)
            ? new Lookup.Absent()
            : cluster.get(Kinds.RUNTIME_CLASS, "", name);
  }

  /** Whether this is a real pod, on which every webhook has had its say. */
  static boolean isAdmitted(PodSet set) {
    return Kinds.POD.describes(set.template()) && !Meta.uid(set.template()).isEmpty();
  }

  PodSet set() {
    return set;
  }

  Field template() {
    return set.template();
  }

  Resources requests() {
    if (isAdmitted(set)) {
      return Resources.ofPod(template());
    }
    Resources requests = new LimitRanges(cluster, workload.namespace()).admitted(template());
    return set.spec().get("overhead").isPresent()
        ? requests
        : requests.plus(Resources.of(runtime().get("overhead", "podFixed")));
  }

  /** The field that asks for a resource. */
  Field requestOf(String resource) {
    List<Field> holders = Lists.concat(List.of(set.spec()), Pods.containers(template()));
    for (Field holder : holders) {
      Field amount =
          holder
              .get("resources", "requests")
              .key(resource)
              .or(holder.get("resources", "limits").key(resource));
      if (amount.isPresent()) {
        return amount;
      }
    }
    return set.spec().get("containers");
  }

  Field runtimeNodeSelector() {
    return runtime().get("scheduling", "nodeSelector");
  }

  private Field runtime() {
    return runtimeClass.found().orElse(Field.ABSENT);
  }

  /** Empty if the pod may yet be given any toleration. */
  Optional<List<Field>> tolerations(Resources requests, Registry registry) {
    List<String> known = Lists.map(registry.all(Integration.Gate.class), Integration.Gate::name);
    if (runtimeClass instanceof Lookup.Unknown || !known.containsAll(Pods.gates(template()))) {
      return Optional.empty();
    }
    List<Field> all = new ArrayList<>(set.spec().get("tolerations").items());
    all.addAll(kueue.tolerations());
    if (!isAdmitted(set)) {
      all.addAll(runtime().get("scheduling", "tolerations").items());
      all.addAll(namespaceDefaults());
      // As the admission plugin ExtendedResourceToleration does. Whether it is on cannot be seen.
      requests
          .only(name -> name.contains("/"))
          .amounts()
          .keySet()
          .forEach(
              name ->
                  all.add(
                      Field.of(
                          Json.object()
                              .put("key", name)
                              .put("operator", "Exists")
                              .put("effect", "NoSchedule"))));
    }
    return Optional.of(all);
  }

  private List<Field> namespaceDefaults() {
    String json =
        cluster
            .get(Kinds.NAMESPACE, "", workload.namespace())
            .found()
            .orElse(Field.ABSENT)
            .annotation(DEFAULT_TOLERATIONS)
            .text();
    try {
      return json.isEmpty() ? List.of() : Field.of(Json.mapper().readTree(json)).items();
    } catch (JsonProcessingException e) {
      // The API server then refuses every pod of the namespace.
      return List.of();
    }
  }

  /** The labels that the pod is sure to have. Its controller adds others. */
  Map<String, String> labels() {
    Map<String, String> labels = Meta.labels(template());
    String name = Meta.name(workload.object());
    if (!name.isEmpty() && !isAdmitted(set)) {
      workload.definition().nameLabels().forEach(key -> labels.put(key, name));
    }
    return labels;
  }
}
