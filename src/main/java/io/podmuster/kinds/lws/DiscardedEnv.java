package io.podmuster.kinds.lws;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import io.podmuster.settings.Severity;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

final class DiscardedEnv extends LwsSpecRule {
  private static final Set<String> INJECTED =
      Set.of("LWS_LEADER_ADDRESS", "LWS_GROUP_SIZE", "LWS_WORKER_INDEX");

  DiscardedEnv() {
    super(
        "lws.discarded-env",
        Severity.WARN,
        "LWS overwrites a value given to one of its own variables, and keeps the first of two variables with one name where Kubernetes would use the last.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    for (Template template : Template.of(subject)) {
      template.containers().forEach(container -> checkEnv(container, report));
    }
  }

  private static void checkEnv(Field container, Report report) {
    Map<String, JsonNode> first = new HashMap<>();
    for (Field variable : container.get("env").items()) {
      String name = variable.get("name").text();
      JsonNode earlier = first.putIfAbsent(name, variable.node());
      // Older manifests read these from LWS's own labels, which gives the same value.
      if (INJECTED.contains(name) && variable.get("valueFrom", "fieldRef").isAbsent()) {
        report.add(
            variable.get("name"),
            "LWS sets " + name + " itself, so this value is discarded.",
            "Remove the variable, or give it another name.");
      } else if (earlier != null && !earlier.equals(variable.node())) {
        report.add(
            variable.get("name"),
            "%s sets %s twice. LWS keeps the first value, so this one is discarded."
                .formatted(Template.describe(container), name),
            "Keep only the value that you want.");
      }
    }
  }
}
