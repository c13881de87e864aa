package io.podmuster.interop;

import io.podmuster.e2e.harness.Api;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.testing.Await;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;

/** Proves that a scheduler has looked at the cluster again, by having it bind a new pod. */
final class Rounds {
  private final Api api;
  private final LivePods pods;
  private final String scheduler;
  private volatile int begun;
  private int finished;

  Rounds(Api api, LivePods pods, Provider provider) {
    scheduler = GangSample.scheduler(provider);
    this.api = api.in("rounds-" + scheduler).createNamespace();
    this.pods = pods;
  }

  /** Returns after a round that began after this call. Callers that wait together share one. */
  void awaitNext() {
    int earlier = begun;
    synchronized (this) {
      if (finished <= earlier) {
        begun = begun + 1;
        bind("probe-" + begun);
        finished = begun;
      }
    }
  }

  private void bind(String name) {
    api.create(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: %s},
         spec: {schedulerName: %s, nodeSelector: {pool: default}, containers: [{name: main, image: probe}]}}
        """
            .formatted(name, scheduler));
    Await.until(
        scheduler + " to bind a plain pod",
        () ->
            pods.in(api.namespace()).stream()
                .anyMatch(pod -> Meta.name(pod).equals(name) && Pods.hasNode(pod)));
    api.delete(Kinds.POD, name);
  }
}
