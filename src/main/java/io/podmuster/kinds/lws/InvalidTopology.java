package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidTopology extends LwsSpecRule {
  InvalidTopology() {
    super(
        "lws.invalid-topology",
        Severity.DENY,
        "An exclusive-topology annotation is no node label key, so the pods are never created. It is a warning where LWS would only drop the exclusivity.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field lws = subject.workload().body();
    Field group = lws.annotation(LwsKeys.EXCLUSIVE_TOPOLOGY);
    Field subgroup = lws.annotation(LwsKeys.SUBGROUP_EXCLUSIVE_TOPOLOGY);
    String fix =
        "Name a node label, such as topology.kubernetes.io/zone, or remove the annotation.";
    if (group.is("") && size(spec) > 1) {
      report.add(
          group,
          "The topology key is empty. LWS will look for a node label without a name, and never create the workers.",
          fix);
    }
    for (Field key : List.of(group, subgroup)) {
      if (Values.breaks(key, Names::isQualifiedName)) {
        report.add(
            key,
            "\"" + key.text() + "\" is no label key, so Kubernetes will refuse the pods.",
            fix);
      }
    }
    checkOwnTerms(group, leaderTemplate(spec), report);
    checkOwnTerms(subgroup, group(spec).get("workerTemplate"), report);
    if (!group.text().isEmpty() && subgroup.is(group.text())) {
      report.addDoubtful(
          subgroup,
          "Groups and subgroups are both exclusive on %s, so LWS gives the leader no terms for its subgroup."
              .formatted(group.text()),
          "Use a narrower topology key for the subgroups.");
    }
  }

  private static void checkOwnTerms(Field key, Field template, Report report) {
    if (!key.text().isEmpty()
        && hasTerm(template, "podAffinity", key)
        && hasTerm(template, "podAntiAffinity", key)) {
      report.addDoubtful(
          key,
          "The template has its own affinity and anti-affinity on %s. Most LWS releases then add none, and the placement is not exclusive."
              .formatted(key.text()),
          "Remove the template's own terms for that key, or the annotation.");
    }
  }

  private static boolean hasTerm(Field template, String kind, Field key) {
    return template
        .get("spec", "affinity", kind, "requiredDuringSchedulingIgnoredDuringExecution")
        .items()
        .stream()
        .anyMatch(term -> term.get("topologyKey").is(key.text()));
  }
}
