package io.podmuster.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
  private static JsonNode tree(String text) {
    Documents documents = Documents.parse(text);
    assertThat(documents.unreadable()).isEmpty();
    return documents.readable().get(0).tree();
  }

  private static String place(String text, FieldPath path) {
    Location at = Documents.parse(text).readable().get(0).locate(path);
    return at.line() + ":" + at.column() + " " + at.text();
  }

  static Stream<Arguments> layouts() {
    return Stream.of(
        arguments("an alias is a copy", "a: &x [1]\nb: *x", "{'a':[1],'b':[1]}"),
        arguments(
            "a key after a merge wins",
            "a: &x {p: 1, q: 1}\nb: {<<: *x, p: 2}",
            "{'a':{'p':1,'q':1},'b':{'p':2,'q':1}}"),
        arguments(
            "a merge after a key wins",
            "a: &x {p: 1}\nb: {p: 2, <<: *x}",
            "{'a':{'p':1},'b':{'p':1}}"),
        arguments("the first of two merges wins", "<<: [{p: 1}, {p: 2, q: 2}]", "{'p':1,'q':2}"),
        arguments("the last of a repeated key wins", "a: 1\na: 2", "{'a':2}"),
        arguments(
            "tabs separate tokens",
            "a:\t1\t# one\nb: \"x\ty\"\t\nc: x\ty",
            "{'a':1,'b':'x\\ty','c':'x\\ty'}"),
        arguments(
            "tabs indent within brackets", "a: [x,\n\ty1]\nb: '['", "{'a':['x','y1'],'b':'['}"),
        arguments(
            "a tab follows an unquoted value",
            "a: b\n \t\nc:\n- d\n \te\n \t# f",
            "{'a':'b','c':['d e']}"),
        arguments(
            "a block that looks like YAML keeps its tabs",
            "a: |\n  x: z\n   \tw\n",
            "{'a':'x: z\\n \\tw\\n'}"),
        arguments("a block keeps its tabs", "a: |\n  x\ty\n  \tz\n", "{'a':'x\\ty\\n\\tz\\n'}"),
        arguments(
            "JSON is indented with tabs",
            "{\n\t\"a\": \"\\/\",\n\t\"b\": 2.0\n}",
            "{'a':'/','b':2}"),
        arguments("flow style is no JSON", "{a: yes}", "{'a':true}"),
        arguments("empty documents come first", "---\n# nothing\n---\n---\na: 1\n...\n", "{'a':1}"),
        arguments("lines end in CRLF", "a: |\r\n  x\r\nb: 1\r\n", "{'a':'x\\n','b':1}"),
        arguments("keys are no strings", "1: a\non: b", "{'1':'a','true':'b'}"),
        arguments("text has an emoji", "a: go \uD83D\uDE80", "{'a':'go \uD83D\uDE80'}"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("layouts")
  void reads(String story, String text, String json) {
    assertThat(tree(text)).isEqualTo(Json.parse(json.replace('\'', '"')));
  }

  @ParameterizedTest(name = "{0} is {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "y|true",
        "Off|false",
        "oFF|\"oFF\"",
        "'yes'|\"yes\"",
        "~|null",
        "0644|420",
        "0o17|15",
        "089|89",
        "0x1F|31",
        "-0b11|-3",
        "1_000|1000",
        "1e3|1000",
        "2.0|2",
        ".5|0.5",
        "1:30|\"1:30\"",
        "2026-01-15|\"2026-01-15\"",
        "1.2.3|\"1.2.3\"",
        "500m|\"500m\"",
        "1e999|\"1e999\"",
        "9007199254740993|9007199254740993",
        "!!str 1|\"1\"",
        "!!int '1'|1",
        "!Ref 1|\"1\"",
        "!!binary aGk=|\"hi\""
      })
  void typesScalars(String scalar, String json) {
    assertThat(tree("a: " + scalar).get("a")).isEqualTo(Json.parse(json));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void decodesWithAndWithoutAByteOrderMark(String encoding) throws IOException {
    for (String mark : List.of("", "\uFEFF")) {
      assertThat(SourceText.decode("f", (mark + "a: é\r\n").getBytes(encoding)).text())
          .isEqualTo("a: é\n");
    }
  }

  @Test
  void pointsAtAScalarAtTheKeyOfAnythingLargerAndAtTheParentOfWhatIsMissing() {
    String yaml =
        "base: &b {image: x}\nspec:\n  containers:\n    - name: main\n      <<: *b\n      args:\n";
    FieldPath container = FieldPath.of("spec", "containers").index(0);
    assertThat(place(yaml, container.field("name"))).isEqualTo("4:13 main");
    assertThat(place(yaml, container.field("image"))).isEqualTo("1:18 x");
    assertThat(place(yaml, container.field("args"))).isEqualTo("6:7 args");
    assertThat(place(yaml, FieldPath.of("spec", "containers"))).isEqualTo("3:3 containers");
    assertThat(place(yaml, FieldPath.of("spec", "volumes").index(2))).isEqualTo("2:1 spec");
  }

  @Test
  void pointsIntoLongJson() {
    String json = "{\"pad\": \"" + "x".repeat(100_000) + "\",\n \"spec\": {\"a\": [7, \"b\"]}}";
    assertThat(place(json, FieldPath.of("spec", "a"))).isEqualTo("2:11 \"a\"");
    assertThat(place(json, FieldPath.of("spec", "a").index(0))).isEqualTo("2:17 7");
    assertThat(place(json, FieldPath.of("spec", "a").index(1))).isEqualTo("2:20 \"b\"");
  }

  static Stream<Arguments> broken() {
    String bomb =
        IntStream.range(1, 30)
            .mapToObj(i -> "a%d: &a%d [*a%d, *a%3$d, *a%3$d]\n".formatted(i, i, i - 1))
            .collect(Collectors.joining("", "a0: &a0 x\n", ""));
    return Stream.of(
        arguments("a tab indents", "a:\n\tb: 1", 2, "cannot be indented with tabs"),
        arguments("a blank line starts with a tab", "a: 1\n\t\nb: 1", 2, "blank line holds a tab"),
        arguments("a quote is not closed", "a: 1\nb: \"x\nc: 2\n", 2, "quoted scalar"),
        arguments("a bracket is not closed", "a: 1\nb: [x\nc: 2\n", 2, "flow sequence"),
        arguments("a line is out of step", "a:\n    b: [1]\n  c: 2\n", 3, "not indented like"),
        arguments("a space does not break", "a:\u00A0b\nc: d", 1, "no-break space"),
        arguments("a code fence was copied too", "```yaml\na: 1\n```", 1, "Markdown code fence"),
        arguments("an alias has no anchor", "a: 1\nb: *x", 2, "No anchor &x"),
        arguments("an anchor holds itself", "a: &x [*x]", 1, "No anchor &x"),
        arguments("a NUL would end the text early", "a: 1\n\0b: 2", 2, "U+0000"),
        arguments("an escape names no character", "a: \"\\UFFFFFFFF\"", 1, "not valid YAML"),
        arguments("aliases multiply", bomb, 13, "grow by more than 8 MiB"),
        arguments("lists nest without end", "a: " + "[".repeat(100_000), 1, "more than 256 deep"),
        arguments("JSON nests without end", "[".repeat(100_000), 1, "more than 256 deep"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("broken")
  void saysWhereADocumentIsBrokenAndReadsTheNext(
      String story, String text, int line, String reason) {
    Documents documents = Documents.parse(text + "\n---\nnext: 1\n");
    assertThat(documents.unreadable())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.message()).contains(reason);
              assertThat(problem.at().line()).isEqualTo(line);
            });
    assertThat(documents.readable())
        .extracting(Document::tree)
        .containsExactly(Json.parse("{\"next\": 1}"));
  }
}
