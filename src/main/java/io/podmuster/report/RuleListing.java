package io.podmuster.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.judge.Examples;
import io.podmuster.judge.Policy;
import io.podmuster.model.Context;
import io.podmuster.rules.Rule;
import io.podmuster.settings.Severity;
import java.io.PrintWriter;
import java.util.List;

/** What {@code podmuster rules} prints, each rule with the severity that the settings give it. */
public final class RuleListing {
  private final Context context;
  private final PrintWriter out;

  public RuleListing(Context context, PrintWriter out) {
    this.context = context;
    this.out = out;
  }

  public void table(List<Rule> rules) {
    int width = rules.stream().mapToInt(rule -> rule.id().length()).max().orElse(1);
    String row = "%-" + width + "s  %-8s  %s\n";
    out.append(row.formatted("RULE", "SEVERITY", "FAULT"));
    rules.forEach(rule -> out.append(row.formatted(rule.id(), severityOf(rule), rule.summary())));
  }

  public void details(Rule rule) {
    Examples examples = Examples.of(rule.id());
    Severity severity = severityOf(rule);
    out.append(
        rule.id()
            + ": "
            + severity
            + (severity == rule.severity() ? "" : " (by default " + rule.severity() + ")"));
    out.append("\n\n").append(rule.summary()).append('\n');
    block("With these settings:", examples.settings());
    block("As an update of:", examples.before());
    block("Bad:", examples.bad());
    examples.judge(examples.bad(), context.registry()).stream()
        .filter(finding -> finding.rule().equals(rule.id()))
        .forEach(
            finding ->
                block("At " + finding.field() + ":", finding.message() + "\n" + finding.fix()));
    block("Good:", examples.good());
  }

  public void json(List<Rule> rules) {
    ObjectNode json = Json.object();
    ArrayNode list = json.putArray("rules");
    for (Rule rule : rules) {
      list.addObject()
          .put("id", rule.id())
          .put("severity", severityOf(rule).toString())
          .put("defaultSeverity", rule.severity().toString())
          .put("summary", rule.summary());
    }
    JsonFormat.print(json, out);
  }

  private void block(String title, String text) {
    if (!text.isEmpty()) {
      out.append('\n').append(title).append('\n').append(text.stripTrailing().indent(4));
    }
  }

  private Severity severityOf(Rule rule) {
    return Policy.clusterWide(context.settings(), rule);
  }
}
