package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidEnv extends TemplateRule {
  private static final List<String> SOURCES =
      List.of("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef");

  InvalidEnv() {
    super(
        "template.invalid-env",
        Severity.DENY,
        "An environment variable has no usable name, has both value and valueFrom, or has a valueFrom without exactly one source.");
  }

  @Override
  protected void check(Template template, Report report) {
    for (Field container : template.containers()) {
      for (Field variable : container.get("env").items()) {
        Field name = variable.get("name");
        if (Values.isBlank(name) || Values.breaks(name, InvalidEnv::isName)) {
          report.add(
              name,
              "\"" + name.text() + "\" is no valid name for a variable" + REFUSED,
              "Use printable ASCII characters other than \"=\".");
        }
        checkSource(variable, report);
      }
    }
  }

  private static void checkSource(Field variable, Report report) {
    Field from = variable.get("valueFrom");
    if (!from.node().isObject()) {
      return;
    }
    String name = variable.get("name").text();
    if (!variable.get("value").text().isEmpty()) {
      report.add(
          Values.nearer(from, variable.get("value")),
          "Variable " + name + " has both value and valueFrom" + REFUSED,
          "Keep one of them.");
    } else if (from.node().isEmpty() || Values.setAmong(from, SOURCES).size() > 1) {
      report.add(
          from,
          "The valueFrom of variable " + name + " does not have exactly one source" + REFUSED,
          "Set one source, such as secretKeyRef or fieldRef.");
    }
  }

  private static boolean isName(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c < ' ' || c > '~' || c == '=') {
        return false;
      }
    }
    return true;
  }
}
