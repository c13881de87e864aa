package io.podmuster.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.rules.Exemption;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Severity;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;

/** One JSON object. Keys may be added to it, but none is ever renamed or removed. */
public final class JsonFormat {
  private JsonFormat() {}

  static void write(RunOutcome outcome, PrintWriter out) {
    ObjectNode json = Json.object();
    ArrayNode findings = json.putArray("findings");
    ArrayNode exemptions = json.putArray("exemptions");
    for (JudgedObject object : outcome.judged()) {
      object.findings().forEach(finding -> findings.add(finding(object, finding)));
      for (Exemption exemption : object.judgement().exemptions()) {
        exemptions.add(finding(object, exemption.finding()).put("reason", exemption.reason()));
      }
    }
    ArrayNode problems = json.putArray("problems");
    for (InputProblem problem : outcome.problems()) {
      place(
          problems
              .addObject()
              .put("severity", SeverityLabel.of(problem).toString())
              .put("message", problem.message()),
          problem.at());
    }
    for (RunOutcome.Unread unread : outcome.unread()) {
      problems
          .addObject()
          .put("severity", SeverityLabel.ERROR.toString())
          .put("message", unread.message())
          .put("resource", unread.resource());
    }
    json.set("summary", summary(outcome));
    print(json, out);
  }

  /** In ASCII, so that no control code reaches a terminal. A mapper would cost start-up time. */
  public static void print(JsonNode json, PrintWriter out) {
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();
    try (JsonGenerator generator = factory.createGenerator(out).useDefaultPrettyPrinter();
        var tokens = json.traverse()) {
      tokens.nextToken();
      generator.copyCurrentStructure(tokens);
      generator.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ObjectNode finding(JudgedObject object, Finding finding) {
    ObjectNode json =
        Json.object()
            .put("rule", finding.rule())
            .put("severity", finding.severity().toString())
            .put("kind", object.kind())
            .put("namespace", object.namespace())
            .put("name", object.name())
            .put("field", finding.field().toString())
            .put("message", finding.message())
            .put("fix", finding.fix());
    object.locate(finding.field()).ifPresent(at -> place(json, at));
    return json;
  }

  private static void place(ObjectNode json, Location at) {
    json.put("file", at.file()).put("line", at.line()).put("column", at.column());
  }

  private static ObjectNode summary(RunOutcome outcome) {
    ObjectNode summary =
        Json.object()
            .put("judged", outcome.judged().size())
            .put("errors", outcome.count(Severity.DENY))
            .put("warnings", outcome.warnings())
            .put("unreadable", outcome.unreadable());
    ObjectNode kinds = summary.putObject("skippedKinds");
    outcome.skippedKinds().forEach(kinds::put);
    outcome
        .consultedKinds()
        .forEach((kind, count) -> kinds.put(kind, count + kinds.path(kind).asInt()));
    ObjectNode consulted = summary.putObject("consultedKinds");
    outcome.consultedKinds().forEach(consulted::put);
    ArrayNode files = summary.putArray("skippedFiles");
    outcome
        .skippedFiles()
        .forEach(
            (reason, names) ->
                names.forEach(
                    name -> files.addObject().put("file", name).put("reason", reason.id)));
    outcome.ambiguities().forEach(summary.putArray("ambiguous")::add);
    summary.put("inBaseline", outcome.accepted());
    ObjectNode objects = summary.putObject("skippedObjects");
    outcome.skippedObjects().forEach(objects::put);
    ArrayNode rules = summary.putArray("skippedRules");
    for (RunOutcome.SkippedRules skipped : outcome.skippedRules()) {
      skipped
          .rules()
          .forEach(rule -> rules.addObject().put("rule", rule).put("reason", skipped.reason()));
    }
    return summary;
  }
}
