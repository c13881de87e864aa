package io.podmuster.interop;

import io.podmuster.interop.Scenario.Run;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The verdict of each run, and the table of them all. */
final class Results {
  private final List<Run> runs;
  private final Map<String, Boolean> passed = new ConcurrentHashMap<>();

  Results(List<Run> runs) {
    this.runs = runs;
  }

  void pass(Run run) {
    passed.put(run.id(), true);
  }

  void fail(Run run, String cause) {
    passed.put(run.id(), false);
    System.out.println("FAILED " + run.id() + "\n" + cause.indent(2));
  }

  long failures() {
    return runs.stream().filter(run -> !passed.getOrDefault(run.id(), false)).count();
  }

  String table() {
    List<String> columns = runs.stream().map(Run::column).distinct().toList();
    Stream<String> rows =
        runs.stream()
            .map(run -> run.scenario().name())
            .distinct()
            .map(name -> line(name, columns.stream().map(column -> cell(name + "/" + column))));
    return Stream.concat(Stream.of(line("scenario", columns.stream())), rows)
        .collect(Collectors.joining("\n"));
  }

  private String cell(String id) {
    if (!passed.containsKey(id)) {
      return "-";
    }
    return passed.get(id) ? "ok" : "FAILED";
  }

  private static String line(String name, Stream<String> cells) {
    return ("%-42s".formatted(name) + cells.map("%-18s"::formatted).collect(Collectors.joining()))
        .stripTrailing();
  }
}
