package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.text.Prose;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class PodSecurity extends NamespaceRule {
  private static final String LEVEL = "pod-security.kubernetes.io/enforce";
  private static final Pattern VERSION = Pattern.compile("v1\\.(\\d{1,4})");

  PodSecurity() {
    super(
        "namespace.pod-security",
        Kinds.NAMESPACE,
        "The pods break the Pod Security level that the namespace enforces. Kubernetes accepts the workload, and then refuses each pod.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (FuturePod pod : FuturePod.toBeCreated(subject)) {
      Field namespace =
          subject
              .lookup(Kinds.NAMESPACE, subject.workload().namespace())
              .found()
              .orElse(Field.ABSENT);
      Field level = namespace.label(LEVEL);
      if (!level.is("baseline") && !level.is("restricted")) {
        return;
      }
      Matcher pinned = VERSION.matcher(namespace.label(LEVEL + "-version").text());
      int version = pinned.matches() ? Integer.parseInt(pinned.group(1)) : SecurityStandard.LATEST;
      // The check came with Kubernetes 1.34, as did this version of the API for devices.
      boolean checksProbeHosts =
          version >= 34
              && subject.cluster().servedVersion(Kinds.DEVICE_CLASS).equals(Optional.of("v1"));
      List<SecurityStandard.Objection> objections =
          SecurityStandard.objections(pod, level.is("restricted"), version, checksProbeHosts);
      if (!objections.isEmpty() && pod.staysAsWritten()) {
        pod.qualify(report)
            .add(
                objections.get(0).at(),
                "Namespace %s enforces the Pod Security level %s, which %s%s"
                    .formatted(Meta.name(namespace), level.text(), describe(objections), REFUSED),
                "Change the pod to meet that level, or use a namespace whose label %s allows it."
                    .formatted(LEVEL));
      }
    }
  }

  private static String describe(List<SecurityStandard.Objection> objections) {
    Set<String> forbidden = new LinkedHashSet<>();
    Set<String> lacking = new LinkedHashSet<>();
    objections.forEach(each -> (each.isLacking() ? lacking : forbidden).add(each.what()));
    StringJoiner clauses = new StringJoiner(", and ");
    if (!forbidden.isEmpty()) {
      clauses.add("forbids " + Prose.list(List.copyOf(forbidden)));
    }
    if (!lacking.isEmpty()) {
      clauses.add("requires " + Prose.list(List.copyOf(lacking)) + " for every container");
    }
    return clauses.toString();
  }

  /** The API server's own settings may exempt a namespace, a user or a RuntimeClass. */
  @Override
  public Effect effect() {
    return Effect.MAY_STOP_UNPLACED_PODS;
  }
}
