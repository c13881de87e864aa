package io.podmuster.bench;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.e2e.harness.Replica;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code make bench}. A miss is printed, and is no failure. */
@CommandLine.Command(
    name = "bench",
    description = "Measure Podmuster against its targets.",
    mixinStandardHelpOptions = true)
public final class Bench implements Runnable {
  enum Rows {
    CHECK,
    WORST,
    COLD,
    REVIEWS,
    /** After the reviews, which warm up the load generator. */
    FIRST,
    FLOOD,
    LATENCY,
    CREATE,
    UNRELATED,
    RELEASE,
    /** The same with 20 ms to the API server. */
    DISTANT,
    FEED,
    FIT,
    /** Last, since it leaves the cluster full. */
    MEMORY
  }

  static final class Peer {
    @Option(
        names = "--peer-url",
        required = true,
        description = "Another pod webhook, on loopback.")
    URI url;

    @Option(names = "--peer-pid", required = true, description = "Its process id.")
    long pid;
  }

  @Option(
      names = "--rows",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
  private Set<Rows> rows;

  @Option(
      names = "--pods",
      split = ",",
      defaultValue = "1000,10000",
      description =
          "The sizes of the release rows: multiples of 4, from 400 up. Memory uses the largest.")
  private List<Integer> pods;

  @ArgGroup(exclusive = false)
  private @Nullable Peer peer;

  @Option(names = "--lws", description = "LWS's program, which the row cold starts on loopback.")
  private @Nullable Path lws;

  @Spec private CommandSpec spec;

  private @Nullable Site site;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public void run() {
    checkOptions();
    long start = System.nanoTime();
    System.out.printf(
        "%d cores, %s%n%n", Runtime.getRuntime().availableProcessors(), Replica.launcher());
    Table.header();
    Stream.of(Rows.values())
        .filter(each -> rows == null || rows.contains(each))
        .forEach(this::measure);
    if (site != null) {
      List<Double> starts = site.starts();
      Table.atMost(
          "Start to ready, with no pod to read, slowest of " + starts.size(),
          3,
          Collections.max(starts),
          "%.1f s",
          Table.text("median %.1f s", Timings.median(starts)));
    }
    System.out.printf("%nTook %.0f s.%n", Timings.secondsSince(start));
  }

  private void checkOptions() {
    require(
        pods.stream().allMatch(size -> size >= 400 && size % 4 == 0),
        "--pods (PODS) takes multiples of 4, from 400 up");
    if (peer != null) {
      require(rows == null || rows.contains(Rows.REVIEWS), "only the row reviews measures a peer");
      require(
          ProcessHandle.of(peer.pid).isPresent(),
          "--peer-pid (PEER_PID): there is no process " + peer.pid);
    }
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new CommandLine.ParameterException(spec.commandLine(), otherwise);
    }
  }

  private void measure(Rows which) {
    switch (which) {
      case CHECK -> CheckRows.run();
      case WORST -> WorstRows.cpu();
      case COLD -> new ColdRows(site()).run(Optional.ofNullable(lws));
      case UNRELATED -> new UnrelatedRows(site()).run();
      case DISTANT ->
          site().atADistance(() -> new GateRows(site()).release(List.of(Collections.min(pods))));
      case FLOOD -> WorstRows.flood(site());
      case FIRST -> new ReviewRows(site()).first();
      case REVIEWS ->
          new ReviewRows(site())
              .warm(
                  Optional.ofNullable(peer)
                      .map(given -> new Webhook(given.url, new Usage(given.pid))));
      case LATENCY -> new GateRows(site()).latency();
      case CREATE -> new CreationRows(site()).run();
      case RELEASE -> new GateRows(site()).release(pods.stream().sorted().toList());
      case FIT -> new FitRows(site()).run();
      case FEED -> new FeedRows(site()).run();
      case MEMORY -> new MemoryRows(site(), Collections.max(pods)).run();
    }
  }

  private Site site() {
    if (site == null) {
      site = new Site();
    }
    return site;
  }
}
