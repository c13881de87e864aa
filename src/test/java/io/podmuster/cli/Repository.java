package io.podmuster.cli;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.testing.Run;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder of files, and what {@code check} says of it. */
record Repository(Path root) {
  Repository with(String path, String text) {
    Path file = root.resolve(path);
    Scratch.folder(file.getParent());
    Scratch.write(file, text);
    return this;
  }

  Run run(String... options) {
    return Run.podmuster(
        Stream.concat(Stream.of("check", root.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  Field report(String... options) {
    return Field.of(
        Json.parse(
            run(Stream.concat(Stream.of("-o", "json"), Stream.of(options)).toArray(String[]::new))
                .out()));
  }

  /** Each as "rule in file". */
  List<String> findings(String... options) {
    return Lists.map(
        report(options).get("findings").items(),
        each -> each.get("rule").text() + " in " + relative(each));
  }

  List<String> skipped(String... options) {
    return Lists.map(
        report(options).get("summary", "skippedFiles").items(),
        each -> each.get("reason").text() + " " + relative(each));
  }

  private String relative(Field entry) {
    return root.relativize(Path.of(entry.get("file").text())).toString();
  }
}
