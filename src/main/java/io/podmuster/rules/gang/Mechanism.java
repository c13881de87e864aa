package io.podmuster.rules.gang;

import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Settings;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A way of getting a PodGroup, other than Podmuster's label, that a pod set uses.
 *
 * @param system empty where an operator's flag chooses it and is not declared
 * @param asksForGang false for a group whose pods start one by one
 */
record Mechanism(Type type, Field at, Optional<GangSystem> system, boolean asksForGang) {
  static final String RAY_GANG = "ray.io/gang-scheduling-enabled";

  enum Type {
    /** The template names a group. */
    MARKER,
    /** The workload's controller makes a group and puts its name on the pods. */
    CONTROLLER,
    /** The same, but only if the operator runs with gang scheduling. */
    OPERATOR,
    /** The scheduler makes a group for pods that name none, with a minimum from this annotation. */
    ANNOTATION
  }

  static List<Mechanism> of(
      PodSet set, Optional<Level> level, Workload workload, Settings settings) {
    List<Mechanism> all = new ArrayList<>(0);
    Field template = set.template();
    for (GangSystem system : GangSystem.values()) {
      Field marker = system.marker(template);
      if (!marker.text().isEmpty() && !isStampedByPodmuster(marker, template, level)) {
        all.add(new Mechanism(Type.MARKER, marker, Optional.of(system), true));
      }
    }
    Field ofJob = set.job().get("scheduling");
    if (ofJob.isPresent()) {
      all.add(
          new Mechanism(
              Type.CONTROLLER,
              ofJob,
              Optional.of(GangSystem.NATIVE),
              ofJob.get("schedulingPolicy", "gang").isPresent()));
    }
    Field own = workload.spec().get("scheduling");
    if (workload.hasShape(Kinds.JOB_SET)) {
      add(all, Type.CONTROLLER, own, GangSystem.NATIVE);
      TrainingRuntime.of(workload)
          .ifPresent(
              runtime -> {
                add(
                    all,
                    Type.CONTROLLER,
                    runtime.object().get("spec", "scheduling"),
                    GangSystem.NATIVE);
                add(
                    all,
                    Type.CONTROLLER,
                    runtime.podGroupPolicy().get("volcano"),
                    GangSystem.VOLCANO);
                add(
                    all,
                    Type.CONTROLLER,
                    runtime.podGroupPolicy().get("coscheduling"),
                    GangSystem.COSCHEDULING);
              });
    } else if (workload.hasShape(Kinds.LEADER_WORKER_SET)) {
      add(
          all,
          Type.CONTROLLER,
          own,
          switch (settings.lws().provider()) {
            case KUBERNETES -> GangSystem.NATIVE;
            case VOLCANO -> GangSystem.VOLCANO;
            case NONE -> null;
          });
    }
    GangFlag.of(workload, settings).ifPresent(flag -> addOperators(all, flag));
    add(
        all,
        Type.ANNOTATION,
        directOwner(set, workload).annotation(GangSystem.VOLCANO_MIN_MEMBER),
        GangSystem.VOLCANO);
    return all;
  }

  private static void addOperators(List<Mechanism> all, GangFlag flag) {
    Workload workload = flag.workload();
    Field asked =
        workload.hasShape(Kinds.RAY_CLUSTER)
            ? workload.object().label(RAY_GANG)
            : workload.spec().get("runPolicy", "schedulingPolicy");
    if (!flag.isDeclared()) {
      add(all, Type.OPERATOR, asked, null);
    } else if (flag.group().isPresent()) {
      all.add(new Mechanism(Type.OPERATOR, asked, flag.group(), true));
    }
  }

  /**
   * The object whose annotations the pods' Job, ReplicaSet or StatefulSet gets; absent if there is
   * none.
   */
  static Field directOwner(PodSet set, Workload workload) {
    if (workload.hasShape(Kinds.JOB_SET)) {
      return set.source().get("template");
    }
    boolean core =
        workload.hasShape(Kinds.JOB)
            || workload.hasShape(Kinds.DEPLOYMENT)
            || workload.hasShape(Kinds.STATEFUL_SET);
    return core ? workload.body() : Field.ABSENT;
  }

  boolean isOf(GangSystem other) {
    return system.isPresent() && system.get() == other;
  }

  /** What to call it in a sentence: its path, within the runtime if it lies there. */
  String name() {
    if (at.isAbsent()) {
      return "the operator's PodGroup";
    }
    return at.path()
        .beyond()
        .map(place -> "the runtime's " + place.substring(place.indexOf(": ") + 2))
        .orElseGet(() -> at.path().toString());
  }

  private static boolean isStampedByPodmuster(Field marker, Field pod, Optional<Level> level) {
    return pod.annotation(Keys.POD_GROUP_NAME).is(marker.text())
        && level.orElse(Level.EXISTING) != Level.EXISTING;
  }

  private static void add(List<Mechanism> all, Type type, Field at, @Nullable GangSystem system) {
    if (at.isPresent()) {
      all.add(new Mechanism(type, at, Optional.ofNullable(system), true));
    }
  }
}
