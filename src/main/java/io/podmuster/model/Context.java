package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Pods;
import io.podmuster.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** All that may be consulted beside an object itself. */
public record Context(Registry registry, Settings settings, ClusterView cluster) {
  public Context with(ClusterView otherView) {
    return new Context(registry, settings, otherView);
  }

  public Context with(Settings otherSettings) {
    return new Context(registry, otherSettings, cluster);
  }

  /** The workloads in an object; none if no rule looks at its kind. */
  public List<Workload> adapt(Kind kind, Field object, String namespace) {
    if (!registry.isJudged(kind, settings)) {
      return List.of();
    }
    WorkloadKind definition = registry.definitionOf(kind);
    List<Workload> workloads =
        new ArrayList<>(
            definition.adapter().adapt(new Submission(definition, object, namespace, this)));
    for (int i = 1; i < workloads.size(); i++) {
      if (workloads.get(i).object().path().equals(workloads.get(i - 1).object().path())) {
        workloads.set(i, workloads.get(i).asLaterPart());
      }
    }
    return workloads;
  }

  /** The gang API in which Podmuster makes groups for the scheduler of a pod or template. */
  public Optional<GangScheduler> providerOf(Field pod) {
    return registry.schedulers().providerOf(Pods.scheduler(pod), settings);
  }

  /** The scheduler of a pod or template; empty if nothing is known of it. */
  public Optional<GangScheduler> schedulerOf(Field pod) {
    return registry.schedulers().runningAs(Pods.scheduler(pod), settings);
  }
}
