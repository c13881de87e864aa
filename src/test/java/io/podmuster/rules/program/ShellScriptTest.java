package io.podmuster.rules.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ShellScriptTest {
  static Stream<Arguments> scripts() {
    return Stream.of(
        Arguments.of("separators", "a 1; b && c | d &\ne", "[[a, 1], [b], [c], [d], [e]]"),
        Arguments.of("quotes and continued lines", "a 'x; y' \\\n  \"z\\\"\"", "[[a, x; y, z\"]]"),
        Arguments.of("comments", "# a\nb c#d # e", "[[b, c#d]]"),
        Arguments.of(
            "substitutions stay one word",
            "a $(b; c) $((1 + (2)))",
            "[[a, $(b; c), $((1 + (2)))]]"),
        Arguments.of("branches", "if x; then if y; then a; fi; else b; fi; c", "[[c]]"),
        Arguments.of("cases", "case $r in 0) a;; *) b;; esac; c", "[[c]]"),
        Arguments.of("loops", "for i in 1 2; do a; done\nb", "[[b]]"),
        Arguments.of("functions", "f() { a; }\nfunction g {\n b\n}\nc", "[[c]]"),
        Arguments.of(
            "after a test", "[ $r = 0 ] && a && b; c && d", "[[[, $r, =, 0, ]], [c], [d]]"),
        Arguments.of("a fallback", "a ||\n b; c", "[[a], [c]]"),
        Arguments.of("a here-document", "a; cat <<EOF\nb\nEOF\nc", "[[a], [cat]]"),
        Arguments.of("an open quote", "a 'b", "[[a, b]]"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scripts")
  void findsTheCommandsThatAreSureToBeReached(String story, String script, String commands) {
    assertThat(ShellScript.commandsOf(script)).hasToString(commands);
  }
}
