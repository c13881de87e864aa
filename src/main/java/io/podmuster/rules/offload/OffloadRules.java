package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.settings.OffloadSettings;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The rules about groups that run at an interLink site. */
public final class OffloadRules {
  public static final List<Rule> ALL =
      List.of(
          new UnknownEndpoint(),
          new UnsupportedKind(),
          new NeverComplete(),
          new SplitGroup(),
          new NoLauncher(),
          new CannotTravel());

  private OffloadRules() {}

  /** Whether a pod can take this volume to a site. */
  public static boolean travels(Field volume) {
    return CannotTravel.travels(volume);
  }

  private static void checkPod(
      Field pod,
      String namespace,
      Registry registry,
      OffloadSettings settings,
      Function<String, Report> reports) {
    UnknownEndpoint.check(
        pod.label(Keys.OFFLOAD), namespace, settings, reports.apply(UnknownEndpoint.ID));
    WorkloadKind shape = OffloadedPods.runnerOf(pod, registry);
    UnsupportedKind.check(shape, pod.label(Keys.OFFLOAD), reports.apply(UnsupportedKind.ID));
    if (shape.api().equals(Kinds.POD)) {
      NeverComplete.checkPlainPod(pod, registry, reports.apply(NeverComplete.ID));
    }
    CannotTravel.check(pod, reports.apply(CannotTravel.ID));
  }

  /**
   * The first reason why a pod can never be sent. The pod mutator and the controller ask this
   * whatever the policy, since such a pod would stay gated for good.
   */
  public static Optional<Finding> obstacle(
      Field pod, String namespace, Registry registry, OffloadSettings settings) {
    List<Finding> found = new ArrayList<>();
    checkPod(
        pod,
        namespace,
        registry,
        settings,
        rule ->
            new Report() {
              @Override
              public void add(FieldPath at, String message, String fix) {
                found.add(new Finding(rule, Severity.DENY, at, message, fix));
              }

              @Override
              public void addDoubtful(FieldPath at, String message, String fix) {
                add(at, message, fix);
              }
            });
    return found.stream().findFirst();
  }
}
