package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.judge.Waiting;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFacts;
import java.util.List;
import java.util.Optional;

/** Cheap tests that spare most workloads a {@link Diagnosis}. */
public final class Suspicion {
  private Suspicion() {}

  /**
   * Whether any gang among these pods is not running whole. They must include all of each group's.
   */
  public static boolean holdsFor(List<Field> pods, Context context) {
    return ShownGroup.divide(pods, context.registry()).entrySet().stream()
        .anyMatch(
            group -> {
              ShownGroup key = group.getKey();
              Lookup podGroup =
                  key.podGroup()
                      .map(
                          kind ->
                              context
                                  .cluster()
                                  .get(kind, Meta.namespace(group.getValue().get(0)), key.name()))
                      .orElseGet(Lookup.Absent::new);
              return Group.of(key, group.getValue(), group.getValue(), podGroup, context.registry())
                  .unsettledPod()
                  .isPresent();
            });
  }

  /**
   * Whether an object is a workload that wants more pods than it has running, and may have a gang.
   */
  public static boolean isWaitingForGang(Field object, Survey survey) {
    Context context = survey.context();
    WorkloadKind definition = context.registry().definitionFor(object).orElse(null);
    if (definition == null
        || definition.api().equals(Kinds.POD)
        || definition.has(Trait.RECURRING)
        || !Waiting.isWaitingWorkload(context.registry(), definition.api(), object)) {
      return false;
    }
    return Lists.any(
        WorkloadState.adapt(object, context),
        workload ->
            survey.isOfCaches()
                ? Lists.any(workload.members(), set -> WorkloadState.asksForGroup(set, context))
                : !GangFacts.of(new Subject(workload, Optional.empty(), context))
                    .gangs()
                    .isEmpty());
  }
}
