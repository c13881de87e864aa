package io.podmuster.settings;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.schedulers.coscheduling.Coscheduling;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SettingsReferenceTest {
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z][\\w.<>\\[\\]]*)` \\|");

  @Test
  void theReferenceHasOneRowForEachKey() throws IOException {
    List<String> documented =
        ROW.matcher(
                Files.readString(Path.of("docs", "settings.md"))
                    + Files.readString(Path.of("docs", "declared-kinds.md")))
            .results()
            .map(row -> row.group(1))
            .toList();

    assertThat(documented).containsExactlyInAnyOrderElementsOf(keys("", Settings.class).toList());
  }

  @Test
  void theVariablesThatItShowsWork() throws IOException {
    Map<String, String> variables =
        Pattern.compile("(?m)^(PODMUSTER_CONFIG_\\w+)='?(.*?)'?$")
            .matcher(Files.readString(Path.of("docs", "settings.md")))
            .results()
            .collect(Collectors.toMap(line -> line.group(1), line -> line.group(2)));

    Settings settings = SettingsLoader.parse("", variables);

    assertThat(settings.policy().warnOnly()).isTrue();
    assertThat(settings.rules()).isEqualTo(Map.of("gang.cut-short", Severity.OFF));
    assertThat(REGISTRY.schedulers().providerOf("gpu-binpack", settings))
        .contains(Coscheduling.SCHEDULER);
    assertThat(settings.policy().exemptable()).containsExactly("gang.*");
  }

  private static Stream<String> keys(String path, Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (arguments[arguments.length - 1] instanceof Class<?> entry && entry.isRecord()) {
        return keys(path + (generic.getRawType() == Map.class ? ".<name>" : "[]"), entry);
      }
    } else if (type instanceof Class<?> section && section.isRecord()) {
      return Arrays.stream(section.getRecordComponents())
          .flatMap(component -> keysOf(path, component));
    }
    return Stream.of(path);
  }

  private static Stream<String> keysOf(String section, RecordComponent component) {
    return keys(
        (section.isEmpty() ? "" : section + ".") + component.getName(), component.getGenericType());
  }
}
