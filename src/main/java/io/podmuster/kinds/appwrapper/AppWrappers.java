package io.podmuster.kinds.appwrapper;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Extent;
import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kind;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.model.Context;
import io.podmuster.model.Integration;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.NameLimit;
import io.podmuster.model.OperatorFailures;
import io.podmuster.model.PodMarks;
import io.podmuster.model.Submission;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import java.util.ArrayList;
import java.util.List;

/**
 * AppWrapper. It creates its components only once Kueue admits it, so their faults would show late.
 */
public final class AppWrappers {
  public static final Kind APP_WRAPPER =
      Kind.namespaced("workload.codeflare.dev", "AppWrapper", "appwrappers", "v1beta2");

  private static final String NAME_LABEL = "workload.codeflare.dev/appwrapper";

  private AppWrappers() {}

  /**
   * @param usual the kinds among which {@code podmuster why} looks for its components
   */
  public static Integration wrapping(Kind... usual) {
    return Integration.of(
        new WorkloadKind(APP_WRAPPER, AppWrappers::adapt)
            .with(Trait.ONCE_UNKNOWN, Trait.CHILDREN_OWN_GROUPS, Trait.RUNS_TO_COMPLETION)
            .withShortNames("aw")
            .withChildren(usual)
            .withNameLimits(
                wrapper ->
                    List.of(
                        NameLimit.of(
                            Names.MAX_LABEL,
                            "the operator writes it into a label of the components")))
            .withLifecycle(
                Lifecycle.USUAL
                    .withPhase(AppWrappers::phase)
                    .runningWhen(wrapper -> Conditions.isTrue(wrapper, "PodsReady")))
            .withKueueHold(WorkloadKind.KueueHold.SUSPENDS),
        new PodMarks(APP_WRAPPER, pod -> pod.label(NAME_LABEL).text(), pod -> List.of()),
        OperatorFailures.of(APP_WRAPPER).failingWithMessage("CreateFailed: .*"));
  }

  private static Field phase(Field wrapper) {
    return wrapper.get("status", "phase");
  }

  private static List<Workload> adapt(Submission wrapper) {
    Context context = wrapper.context();
    List<Field> components =
        Lists.map(
            wrapper.object().get("spec", "components").items(),
            each -> withDefaults(each.get("template"), context));
    List<Workload> workloads = new ArrayList<>(List.of(wrapper.workload(List.of())));
    for (Field component : components) {
      // The operator refuses a wrapper within a wrapper.
      context
          .registry()
          .kindOf(component)
          .filter(kind -> !kind.equals(APP_WRAPPER))
          .ifPresent(
              kind ->
                  context
                      .adapt(kind, component, wrapper.namespace())
                      .forEach(
                          workload ->
                              workloads.add(
                                  workload
                                      .wrappedAmong(components)
                                      .withQueue(queueOf(workload, wrapper.object())))));
    }
    return workloads;
  }

  /** The wrapper's queue wins, and is where a missing one belongs. */
  private static Field queueOf(Workload component, Field wrapper) {
    Field label = wrapper.label(KueueKeys.QUEUE_NAME);
    return label.or(component.queue()).or(label);
  }

  /** The API server has not seen a component yet. */
  private static Field withDefaults(Field component, Context context) {
    WorkloadKind kind = context.registry().definitionFor(component).orElse(null);
    if (kind == null) {
      return component;
    }
    Work.spend(Extent.of(component.node()).bytes() / 16);
    ObjectNode copy = component.node().deepCopy();
    kind.fillDefaults(copy);
    return Field.at(copy, component.path());
  }
}
