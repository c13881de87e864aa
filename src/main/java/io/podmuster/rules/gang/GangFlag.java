package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.settings.GangFlagSettings;
import io.podmuster.settings.Settings;
import io.podmuster.workload.Workload;
import java.util.List;
import java.util.Optional;

/**
 * The flag with which a workload's operator does gang scheduling itself. It follows KubeRay 1.7
 * (batchscheduler/), the MPI operator 0.8 (podgroup.go) and the training operator 1.9
 * (podgroup_control.go).
 *
 * @param option the operator's command-line option
 * @param setting the key that declares its value
 */
public record GangFlag(
    Workload workload, String operator, String option, String setting, String value) {
  private static final String COSCHEDULER = "scheduler-plugins-scheduler";

  /** Empty for a kind whose operator has no such flag. */
  public static Optional<GangFlag> of(Workload workload, Settings settings) {
    GangFlagSettings flags = settings.gangFlags();
    if (workload.hasShape(Kinds.RAY_CLUSTER)) {
      return Optional.of(
          new GangFlag(
              workload, "KubeRay", "--batch-scheduler", "gangFlags.kuberay", flags.kuberay()));
    }
    if (workload.is(Kinds.MPI_JOB)) {
      return Optional.of(
          new GangFlag(
              workload,
              "the MPI operator",
              "--gang-scheduling",
              "gangFlags.mpiOperator",
              flags.mpiOperator()));
    }
    return workload.is(Kinds.PYTORCH_JOB)
        ? Optional.of(
            new GangFlag(
                workload,
                "the training operator",
                "--gang-scheduler-name",
                "gangFlags.trainingOperator",
                flags.trainingOperator()))
        : Optional.empty();
  }

  public boolean isDeclared() {
    return !value.isEmpty();
  }

  /** Declarations under which the operator would take the gang over, as far as any can. */
  public List<GangFlagSettings> suppositions() {
    GangFlagSettings volcano = supposing(GangFlagSettings.VOLCANO);
    return overwritesScheduler() ? List.of(volcano) : List.of(volcano, supposing(COSCHEDULER));
  }

  private static GangFlagSettings supposing(String ofTrainingOperator) {
    return new GangFlagSettings(
        GangFlagSettings.VOLCANO, GangFlagSettings.VOLCANO, ofTrainingOperator);
  }

  /** The system in which the operator makes a group for this workload, if it makes one. */
  Optional<GangSystem> group() {
    if (!isDeclared() || value.equals(GangFlagSettings.NONE)) {
      return Optional.empty();
    }
    if (value.equalsIgnoreCase(GangFlagSettings.VOLCANO)) {
      return Optional.of(GangSystem.VOLCANO);
    }
    if (!workload.hasShape(Kinds.RAY_CLUSTER)) {
      return Optional.of(GangSystem.COSCHEDULING);
    }
    Field asked = workload.object().label(Mechanism.RAY_GANG);
    return switch (value) {
      case GangFlagSettings.KAI -> Optional.of(GangSystem.KAI);
      case GangFlagSettings.YUNIKORN -> groupIf(asked.isPresent(), GangSystem.YUNIKORN);
      case GangFlagSettings.SCHEDULER_PLUGINS ->
          groupIf(asked.isPresent(), GangSystem.COSCHEDULING);
      default ->
          groupIf(
              asked.text().equalsIgnoreCase("true")
                  && !workload.spec().get("enableInTreeAutoscaling").isTrue(),
              GangSystem.NATIVE);
    };
  }

  private static Optional<GangSystem> groupIf(boolean made, GangSystem system) {
    return made ? Optional.of(system) : Optional.empty();
  }

  /** The scheduler that the operator gives a template's pods, if it gives them one. */
  Optional<String> scheduler(Field template) {
    boolean keepsOwn =
        !overwritesScheduler() && !template.get("spec", "schedulerName").text().isEmpty();
    if (!isDeclared() || value.equals(GangFlagSettings.NONE) || keepsOwn) {
      return Optional.empty();
    }
    if (!workload.hasShape(Kinds.RAY_CLUSTER)) {
      return group().map(system -> system == GangSystem.VOLCANO ? GangFlagSettings.VOLCANO : value);
    }
    return switch (value) {
      case GangFlagSettings.SCHEDULER_PLUGINS -> Optional.of(COSCHEDULER);
      case GangFlagSettings.KUBERNETES -> group().map(unused -> Pods.DEFAULT_SCHEDULER);
      default -> Optional.of(value);
    };
  }

  /** The training operator only fills in a scheduler where a template names none. */
  boolean overwritesScheduler() {
    return !workload.is(Kinds.PYTORCH_JOB);
  }

  /** Whether a template's pods stay in the operator's group, as {@link GivenGroup} will find. */
  boolean takesOver(Field template, Settings settings) {
    GangSystem made = group().orElse(null);
    if (made == null || template.label(Keys.OFFLOAD).isPresent()) {
      return false;
    }
    GangSystem read =
        settings
            .gang()
            .providerOf(scheduler(template).orElseGet(() -> Pods.scheduler(template)))
            .map(GangSystem::of)
            .orElse(made);
    return read == made || (read == GangSystem.NATIVE && made == GangSystem.COSCHEDULING);
  }

  /** The declaration, as the start of a sentence. */
  String declaration() {
    return "The setting %s says that %s runs with \"%s\"".formatted(setting, operator, value);
  }
}
