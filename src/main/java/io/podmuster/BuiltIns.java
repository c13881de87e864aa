package io.podmuster;

import io.podmuster.judge.Catalogue;
import io.podmuster.kinds.core.Core;
import io.podmuster.kinds.declared.DeclaredKinds;
import io.podmuster.kinds.flux.Flux;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kinds.trainer.Trainer;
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
          Flux.INTEGRATION,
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
    Registry registry = new Registry(builtIn);
    if (!settings.kinds().isEmpty()) {
      registry =
          new Registry(
              Lists.concat(builtIn, List.of(DeclaredKinds.of(settings.kinds(), registry))));
    }
    registry.schedulers().check(settings);
    return registry;
  }
}
