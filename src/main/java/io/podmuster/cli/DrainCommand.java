package io.podmuster.cli;

import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Leadership;
import io.podmuster.kube.Kinds;
import io.podmuster.offload.JobRecords;
import io.podmuster.offload.plan.DrainRequest;
import io.podmuster.offload.plan.RemoteJob;
import io.podmuster.text.Plural;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "drain",
    description = {
      "Stop offloading, cancel every remote job and wait until the sites are empty.",
      "Run it before uninstalling, while Podmuster still runs. -n names Podmuster's own namespace (default: the setting server.namespace)."
    },
    sortOptions = false)
final class DrainCommand implements Callable<Integer> {
  /** Time to uninstall in, before the owners' new pods would be sent again. */
  private static final Duration HOLD = Duration.ofMinutes(15);

  @Option(
      names = "--grace",
      paramLabel = "DURATION",
      description = "How long running jobs may go on before they are cancelled (default: 0s).")
  private String grace = "0s";

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait after that; then the exit code is 1 (default: 10m).")
  private String timeout = "10m";

  @Option(names = "--dry-run", description = "Only list the remote jobs.")
  private boolean dryRun;

  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() throws InterruptedException {
    PrintWriter out = command.commandLine().getOut();
    String namespace = target.namespace().orElse(config.load().settings().server().namespace());
    Instant cancelAt = Instant.now().plus(duration("--grace", grace));
    Instant deadline = cancelAt.plus(duration("--timeout", timeout));
    try (Cluster cluster = target.connect()) {
      // In the wrong namespace there would be no record, and the sites would seem empty.
      if (cluster
          .get(Kinds.CONFIG_MAP, namespace, "podmuster")
          .or(() -> cluster.get(Kinds.LEASE, namespace, Leadership.LEASE))
          .isEmpty()) {
        throw new CommandException(
            "Podmuster is not installed in namespace "
                + namespace
                + "; name its namespace with -n");
      }
      JobRecords records = new JobRecords(cluster, namespace);
      if (dryRun) {
        list(records.all(), "would be drained", out);
        return ExitCode.PASSED;
      }
      Instant until = deadline.plus(HOLD).truncatedTo(ChronoUnit.SECONDS);
      records.request(new DrainRequest(cancelAt, until));
      out.printf(
          "No group is sent until %s. To resume sooner: kubectl delete configmap -n %s %s%n",
          until, namespace, JobRecords.DRAIN);
      return await(records, deadline, out);
    }
  }

  private static int await(JobRecords records, Instant deadline, PrintWriter out)
      throws InterruptedException {
    List<RemoteJob> left = records.all();
    list(left, "to drain", out);
    while (!left.isEmpty() && Instant.now().isBefore(deadline)) {
      Thread.sleep(1000);
      left = records.all();
    }
    if (!left.isEmpty()) {
      list(
          left, "left. Do not uninstall yet: check that Podmuster runs, and the pods' Events", out);
      return ExitCode.DENIED;
    }
    out.println(
        "Drained. Delete or suspend the offloaded workloads: without Podmuster their new pods would run in this cluster.");
    return ExitCode.PASSED;
  }

  private static void list(List<RemoteJob> jobs, String what, PrintWriter out) {
    for (RemoteJob job : jobs) {
      out.printf(
          "%s  endpoint %s  job %s  %s%n",
          job.group(),
          job.endpoint(),
          job.jobId().isEmpty() ? job.uid() : job.jobId(),
          job.state().name().toLowerCase(Locale.ROOT));
    }
    out.printf("%s %s.%n", Plural.of(jobs.size(), "remote job"), what);
  }

  private static Duration duration(String option, String text) {
    if (!text.matches("\\d{1,6}[smh]")) {
      throw new CommandException(
          option + " must be a duration such as 30s, 5m or 2h, not \"" + text + "\"");
    }
    return Duration.parse("PT" + text);
  }
}
