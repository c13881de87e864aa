package io.podmuster.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.report.Baseline;
import io.podmuster.report.JsonFormat;
import io.podmuster.report.RunOutcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which a repository fails only on new findings. */
final class BaselineOptions {
  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Leave out the findings that this file holds.")
  private @Nullable Path read;

  @Option(
      names = "--write-baseline",
      paramLabel = "FILE",
      description = "Write today's findings to this file, and pass.")
  private @Nullable Path written;

  void apply(RunOutcome outcome) {
    if (written != null) {
      ObjectNode baseline = Baseline.describe(outcome);
      write(baseline, written);
      outcome.accept(Baseline.of(Field.of(baseline)).orElseThrow());
    } else if (read != null) {
      outcome.accept(read(read));
    }
  }

  private static Baseline read(Path file) {
    try {
      return Baseline.of(Field.of(Json.mapper().readTree(Files.readAllBytes(file))))
          .orElseThrow(
              () ->
                  new CommandException(file + " is no baseline; write one with --write-baseline"));
    } catch (JsonProcessingException e) {
      throw new CommandException(
          "the baseline " + file + " is not valid JSON: " + e.getOriginalMessage());
    } catch (IOException e) {
      throw new CommandException(
          "cannot read the baseline " + file + "; write one with --write-baseline");
    }
  }

  private static void write(JsonNode baseline, Path file) {
    StringWriter text = new StringWriter();
    JsonFormat.print(baseline, new PrintWriter(text));
    try {
      Files.writeString(file, text.toString());
    } catch (IOException e) {
      throw new CommandException("cannot write the baseline " + file + ": " + e);
    }
  }
}
