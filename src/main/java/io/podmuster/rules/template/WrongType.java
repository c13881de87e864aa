package io.podmuster.rules.template;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.model.FieldTypes;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.Map;

final class WrongType extends Rule {
  WrongType() {
    super(
        "template.wrong-type",
        Severity.DENY,
        "A field holds a value of the wrong type, such as an unquoted number as a label or variable, or a number too large for it. Nothing can read such an object.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.speaksForObject()) {
      walk(workload.object(), workload.definition().fieldTypes().root(), report);
    }
    workload
        .runtime()
        .filter(runtime -> workload.usesRuntime())
        .map(Workload.UsedRuntime::object)
        .ifPresent(
            runtime ->
                subject
                    .registry()
                    .definitionFor(runtime)
                    .ifPresent(kind -> walk(runtime, kind.fieldTypes().root(), report)));
  }

  private static void walk(Field field, FieldTypes.Type type, Report report) {
    if (field.isAbsent()) {
      return;
    }
    if (!type.form().accepts(field)) {
      report(field, type.form(), report);
      return;
    }
    switch (type.form()) {
      case LIST -> {
        for (int i = 0; i < field.node().size(); i++) {
          walk(field.item(i), type.element(), report);
        }
      }
      case MAP -> {
        for (Map.Entry<String, JsonNode> entry : field.node().properties()) {
          walk(field.key(entry.getKey()), type.element(), report);
        }
      }
      case OBJECT -> {
        for (Map.Entry<String, JsonNode> entry : field.node().properties()) {
          FieldTypes.Type member = type.members().get(entry.getKey());
          if (member != null) {
            walk(field.get(entry.getKey()), member, report);
          }
        }
      }
      default -> {}
    }
  }

  private static void report(Field field, FieldTypes.Form form, Report report) {
    JsonNode node = field.node();
    String found = node.isArray() ? "a list" : node.isObject() ? "an object" : brief(node);
    report.add(
        field,
        "The value must be %s, not %s, so the object cannot be read."
            .formatted(form.expected(), found),
        fix(field, form));
  }

  private static String fix(Field field, FieldTypes.Form form) {
    if (form == FieldTypes.Form.STRING && field.node().isValueNode()) {
      // What was read is not what was written: 3.10 reads as 3.1, 0755 as 493 and yes as true.
      return "Put the value in quotes, just as you wrote it.";
    }
    boolean quotedNumber = field.numberInText().isPresent() && form == FieldTypes.Form.INT32;
    boolean quotedFlag = (field.is("true") || field.is("false")) && form == FieldTypes.Form.BOOL;
    return quotedNumber || quotedFlag ? "Remove the quotes." : "Write " + form.expected() + ".";
  }

  private static String brief(JsonNode value) {
    String text = value.toString();
    return text.length() <= Names.MAX_LABEL ? text : text.substring(0, Names.MAX_LABEL) + "...";
  }
}
