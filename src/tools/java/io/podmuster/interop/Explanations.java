package io.podmuster.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Await;
import io.podmuster.testing.Run;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds {@code podmuster why} and {@code podmuster status} to each stuck state, and keeps what they
 * said.
 */
final class Explanations {
  /** An Event or a condition may follow the state that a scenario has waited for. */
  private static final int ATTEMPTS = 10;

  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Path LOG = Path.of("target/e2e/why.txt");

  private final Path kubeconfig;
  private final List<String> said = new ArrayList<>();
  private int untrue;

  Explanations(Path kubeconfig) {
    this.kubeconfig = kubeconfig;
  }

  /** The nodes of other lanes come and go, and each refused attempt names another pod. */
  private static String withoutPassingParts(String conclusion) {
    return conclusion.replaceAll("\\(\\d[^;]*node[^;]*\\);|\\(\\d+ of \\d+\\)|pods \"[^\"]+\"", "");
  }

  /**
   * @param isGang whether status must list it, with the same sentence
   * @return its entry in status; absent if it has none
   */
  Field check(
      String run, String namespace, Field object, boolean isGang, Stuck expected, String... words) {
    String kind = object.get("kind").text();
    String name = Meta.name(object);
    String fault = "";
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Field why = json("why", kind + "/" + name, "-n", namespace);
      String conclusion = why.get("conclusion").text();
      // Each run of a CronJob is listed by itself.
      Field listed =
          Lists.first(
                  json("status", "-n", namespace).get("workloads").items(),
                  each ->
                      Kinds.CRON_JOB.describes(object)
                          ? each.get("name").text().startsWith(name + "-")
                          : each.get("kind").is(kind) && each.get("name").is(name))
              .orElse(Field.ABSENT);
      if (!expected.isToldBy(conclusion, why.get("cause").text())
          || !Stream.of(words).allMatch(conclusion::contains)) {
        fault =
            "why should say %s %s, and says [%s] %s"
                .formatted(expected, List.of(words), why.get("cause").text(), conclusion);
      } else if (isGang
          && !(listed.get("cause").is(why.get("cause").text())
              && (withoutPassingParts(listed.get("conclusion").text())
                      .equals(withoutPassingParts(conclusion))
                  || Kinds.CRON_JOB.describes(object)))) {
        fault = "why says \"%s\", and status %s".formatted(conclusion, listed.node());
      } else {
        note(true, "%s %s: %s".formatted(run, expected, conclusion));
        return listed;
      }
      Await.stays(PAUSE, () -> {});
    }
    note(false, run + " UNTRUE: " + fault);
    throw new AssertionError(
        fault
            + "\n"
            + Run.podmuster(
                    "why",
                    kind + "/" + name,
                    "-n",
                    namespace,
                    "--kubeconfig",
                    kubeconfig.toString())
                .out());
  }

  Field json(String... arguments) {
    Run run =
        Run.podmuster(
            Stream.concat(
                    Stream.of(arguments),
                    Stream.of("-o", "json", "--kubeconfig", kubeconfig.toString()))
                .toArray(String[]::new));
    assertThat(run.err()).isEmpty();
    return Field.of(Json.parse(run.out()));
  }

  private synchronized void note(boolean isTrue, String line) {
    said.add(line);
    untrue += isTrue ? 0 : 1;
  }

  /** Also writes the sentences to a file. */
  synchronized String summary() {
    Scratch.write(
        LOG, said.stream().sorted().map(line -> line + "\n").collect(Collectors.joining()));
    return "The last sentence of why was true in %d of %d stuck states. They are in %s."
        .formatted(said.size() - untrue, said.size(), LOG);
  }
}
