package io.podmuster.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Scratch;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

class ImageRuntimeTest {
  @Test
  void itHasEveryModuleThatTheSourceUses() {
    Matcher listed =
        Pattern.compile("--add-modules (\\S+)")
            .matcher(Scratch.read(Path.of("scripts/prepare-runtime")));
    StringWriter used = new StringWriter();
    PrintWriter out = new PrintWriter(used, true);

    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(out, out, "--list-deps", "--ignore-missing-deps", "target/classes");

    assertThat(listed.find()).isTrue();
    assertThat(used.toString().lines().map(String::strip))
        .contains("java.base")
        .isSubsetOf(listed.group(1).split(","));
  }
}
