package io.podmuster.interop;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Kubelet;
import io.podmuster.json.Field;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Every pod of the cluster, from one watch, with the kubelet's part played for those bound. */
final class LivePods {
  /** A deleted pod stays, terminating, for as long as it has this annotation. */
  static final String SLOW_TO_STOP = "example.com/slow-to-stop";

  private final Api api;
  private final Map<String, Map<String, Field>> byNamespace = new ConcurrentHashMap<>();
  private final ExecutorService kubelets = Executors.newFixedThreadPool(8);
  private String version = "0";

  LivePods(Api api) {
    this.api = api;
    new Thread(this::watch, "pods").start();
  }

  List<Field> in(String namespace) {
    return podsOf(namespace).values().stream().sorted(Comparator.comparing(Meta::name)).toList();
  }

  private void watch() {
    while (true) {
      api.in("").watch(Kinds.POD, version, this::accept);
    }
  }

  private void accept(JsonNode event) {
    Field pod = Field.of(event.path("object"));
    if (!Kinds.POD.describes(pod)) {
      throw new IllegalStateException("The watch of pods failed: " + event);
    }
    version = Meta.resourceVersion(pod);
    Map<String, Field> pods = podsOf(Meta.namespace(pod));
    if (event.path("type").asText().equals("DELETED")) {
      pods.remove(Meta.uid(pod));
      return;
    }
    pods.put(Meta.uid(pod), pod);
    if (Pods.hasNode(pod)) {
      kubelets.execute(() -> advance(pod));
    }
  }

  private void advance(Field pod) {
    Api local = api.in(Meta.namespace(pod));
    // A newer state of the pod has its own turn.
    if (podsOf(Meta.namespace(pod)).get(Meta.uid(pod)) != pod) {
      return;
    }
    if (Meta.isTerminating(pod)
        ? pod.annotation(SLOW_TO_STOP).isAbsent()
        : !wouldBeDialled(local, pod)) {
      new Kubelet(local).advance(pod.node());
    }
  }

  /** KubeRay calls the dashboard of a RayJob's or RayService's head as soon as that is ready. */
  private static boolean wouldBeDialled(Api api, Field pod) {
    if (!pod.label("ray.io/node-type").is("head")) {
      return false;
    }
    Field cluster = Field.of(api.get(Ray.RAY_CLUSTER, pod.label("ray.io/cluster").text()));
    return Meta.controller(cluster).isPresent();
  }

  private Map<String, Field> podsOf(String namespace) {
    return byNamespace.computeIfAbsent(namespace, key -> new ConcurrentHashMap<>());
  }
}
