package io.podmuster;

import io.podmuster.judge.Catalogue;
import io.podmuster.kinds.appwrapper.AppWrappers;
import io.podmuster.kinds.core.Core;
import io.podmuster.kinds.declared.DeclaredKinds;
import io.podmuster.kinds.flux.Flux;
import io.podmuster.kinds.grove.Grove;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kinds.kserve.KServe;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kinds.kubeflow.TrainingJobs;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kinds.rbg.RoleBasedGroups;
import io.podmuster.kinds.spark.Spark;
import io.podmuster.kinds.trainer.Trainer;
import io.podmuster.kinds.volcanojob.VolcanoJobs;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.schedulers.kai.Kai;
import io.podmuster.schedulers.koordinator.Koordinator;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.schedulers.yunikorn.Yunikorn;
import io.podmuster.settings.Settings;
import java.util.List;

/** The one place that names every kind and scheduler. */
public final class BuiltIns {
  /** Where two kinds recognise the same pod, the earlier one has it. */
  public static final List<Integration> ALL =
      List.of(
          Catalogue.GENERAL,
          Core.INTEGRATION,
          Lws.INTEGRATION,
          JobSets.INTEGRATION,
          Trainer.INTEGRATION,
          Ray.INTEGRATION,
          Kubeflow.INTEGRATION,
          TrainingJobs.INTEGRATION,
          Flux.INTEGRATION,
          VolcanoJobs.INTEGRATION,
          Spark.INTEGRATION,
          Grove.INTEGRATION,
          RoleBasedGroups.INTEGRATION,
          KServe.INTEGRATION,
          AppWrappers.wrapping(
              Kinds.JOB,
              Kinds.DEPLOYMENT,
              Kinds.STATEFUL_SET,
              Lws.LEADER_WORKER_SET,
              JobSets.JOB_SET,
              Kubeflow.PYTORCH_JOB,
              Ray.RAY_CLUSTER,
              Ray.RAY_JOB),
          Native.INTEGRATION,
          Volcano.INTEGRATION,
          Coscheduling.INTEGRATION,
          Kai.INTEGRATION,
          Koordinator.INTEGRATION,
          Yunikorn.INTEGRATION);

  private BuiltIns() {}

  /** Throws {@link SettingsException} if the settings do not fit what is known. */
  public static Registry registry(Settings settings) {
    return registry(ALL, settings);
  }

  /** The same with other built-in kinds. */
  public static Registry registry(List<Integration> builtIn, Settings settings) {
    List<Integration> kept =
        Lists.map(
            builtIn,
            each -> each.withoutKinds(kind -> DeclaredKinds.replace(settings.kinds(), kind)));
    Registry registry = new Registry(kept);
    if (!settings.kinds().isEmpty()) {
      registry =
          new Registry(Lists.concat(kept, List.of(DeclaredKinds.of(settings.kinds(), registry))));
    }
    registry.schedulers().check(settings);
    return registry;
  }
}
