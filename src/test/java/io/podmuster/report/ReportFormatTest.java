package io.podmuster.report;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.judge.Catalogue;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Documents;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.manifest.SourceText;
import io.podmuster.rules.Exemption;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Severity;
import io.podmuster.testing.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.w3c.dom.Element;

class ReportFormatTest {
  private static final String HOSTILE =
      "a\n::error::b %0A\u001b[2J\u009b\u202e\u0000\ud800 ]]></x>& {0} [go](http://x)";
  private static final String SHOWN =
      "a\\n::error::b %0A\\u001b[2J\\u009b\\u202e\\u0000\\ud800 ]]></x>& {0} [go](http://x)";
  private static final String FILE = "my dir/a,b:c.yaml";

  /** One of everything that a format has to print, with hostile text wherever a user's can go. */
  private static RunOutcome outcome() {
    Document source =
        Documents.parse(SourceText.of(FILE, "spec: {name: \"x\u202ey\"}")).readable().get(0);
    Finding denial =
        new Finding(
            "dra.dangling-claim", Severity.DENY, FieldPath.of("spec", "name"), HOSTILE, HOSTILE);
    Finding note =
        new Finding(
            "queue.missing",
            Severity.AUDIT,
            FieldPath.of("metadata").key(HOSTILE),
            "Noted.",
            "Fix it.");
    RunOutcome outcome = new RunOutcome("1.0.0", Catalogue.of(REGISTRY).rules(), false);
    outcome.add(
        new JudgedObject(
            "Job",
            HOSTILE,
            HOSTILE,
            new Judgement(List.of(denial), List.of(new Exemption(denial, HOSTILE))),
            source));
    outcome.add(new JudgedObject("Job", "team-a", "live", new Judgement(List.of(note)), null));
    outcome.add(InputProblem.fatal(Location.startOf("/tmp/" + HOSTILE), HOSTILE));
    outcome.addUnread("pods", HOSTILE);
    outcome.skipKind(HOSTILE + "##[error]");
    outcome.skipRules(List.of("queue.missing"), HOSTILE);
    return outcome;
  }

  private static String print(ReportFormat format, RunOutcome outcome, boolean colour) {
    StringWriter text = new StringWriter();
    format.write(outcome, new PrintWriter(text), colour);
    return text.toString();
  }

  @ParameterizedTest
  @EnumSource
  void noControlCodeGetsThrough(ReportFormat format) {
    assertThat(print(format, outcome(), false))
        .doesNotContain("\u001b", "\u009b", "\u202e", "\u0000", "\ud800", "\n::error::b");
  }

  @Test
  void textKeepsTheCaretUnderWhatItHadToSpellOut() {
    assertThat(print(ReportFormat.TEXT, outcome(), false))
        .startsWith(FILE + ":1:14: error: " + SHOWN)
        .contains(
            "    1 | spec: {name: \"x\\u202ey\"}\n      |              ^^^^^^^^^^\n",
            "Job team-a/live: note: Noted. [queue.missing]");
  }

  @Test
  void colourChangesNothingButColour() {
    String coloured = print(ReportFormat.TEXT, outcome(), true);
    assertThat(coloured).contains("\u001b[1;31merror:");
    assertThat(coloured.replaceAll("\u001b\\[[0-9;]+m", ""))
        .isEqualTo(print(ReportFormat.TEXT, outcome(), false));
  }

  @Test
  void textShowsOnlyThePartOfALongLineAroundTheCaret() {
    RunOutcome outcome = new RunOutcome("1.0.0", Catalogue.of(REGISTRY).rules(), false);
    outcome.add(
        InputProblem.fatal(
            new Location(SourceText.of("f", "a".repeat(5000) + "X" + "b".repeat(5000)), 5000, 5001),
            "Here."));
    List<String> lines = print(ReportFormat.TEXT, outcome, false).lines().toList();
    assertThat(lines.get(1)).hasSizeLessThan(220);
    assertThat(lines.get(2).indexOf('^')).isEqualTo(lines.get(1).indexOf('X'));
  }

  @Test
  void jsonKeepsTheTextAsItWas() {
    JsonNode json = Json.parse(print(ReportFormat.JSON, outcome(), false));
    assertThat(json.at("/findings/0/message").asText()).isEqualTo(HOSTILE);
    assertThat(json.at("/exemptions/0/reason").asText()).isEqualTo(HOSTILE);
    assertThat(json.at("/findings/1").has("file")).isFalse();
    assertThat(json.at("/summary/unreadable").asInt()).isEqualTo(2);
  }

  @Test
  void sarifMeetsItsSchema() {
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
            .getSchema(
                getClass().getResourceAsStream("/schema/sarif-schema-2.1.0.json"),
                SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build());
    JsonNode log = Json.parse(print(ReportFormat.SARIF, outcome(), false));
    assertThat(schema.validate(log)).isEmpty();
    assertThat(
            schema.validate(
                Json.parse(
                    print(
                        ReportFormat.SARIF,
                        new RunOutcome("1.0.0", Catalogue.of(REGISTRY).rules(), false),
                        false))))
        .isEmpty();
    JsonNode result = log.at("/runs/0/results/0");
    assertThat(result.at("/locations/0/physicalLocation"))
        .isEqualTo(
            Fixtures.tree(
                "{artifactLocation: {uri: 'my%20dir/a%2Cb%3Ac.yaml'}, region: {startLine: 1, startColumn: 14, endColumn: 19}}"));
    assertThat(result.at("/message/text").asText()).contains("{{0}} [go] (http://x)");
    assertThat(log.at("/runs/0/invocations/0/executionSuccessful").asBoolean(true)).isFalse();
  }

  @Test
  void junitIsWellFormedAndCountsItsCases() throws Exception {
    byte[] xml = print(ReportFormat.JUNIT, outcome(), false).getBytes(StandardCharsets.UTF_8);
    Element root =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(xml))
            .getDocumentElement();
    assertThat(Stream.of("tests", "failures", "errors").map(root::getAttribute))
        .containsExactly("4", "1", "2");
    assertThat(((Element) root.getElementsByTagName("failure").item(0)).getAttribute("message"))
        .isEqualTo(SHOWN);
  }

  @Test
  void githubGetsOneCommandForEachFindingAndProblem() {
    String text = print(ReportFormat.GITHUB, outcome(), false);
    assertThat(text)
        .startsWith(
            "::error file=my dir/a%2Cb%3Ac.yaml,line=1,col=14,title=dra.dangling-claim::a\\n::error::b %250A")
        .doesNotContain("##[");
    assertThat(text.lines().filter(line -> line.startsWith("::")).map(line -> line.split(" ")[0]))
        .containsExactly("::error", "::notice", "::error", "::error");
  }
}
