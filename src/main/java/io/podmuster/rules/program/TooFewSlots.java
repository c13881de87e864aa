package io.podmuster.rules.program;

import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.text.Plural;
import java.util.Set;

final class TooFewSlots extends ProgramRule {
  static final Set<String> LAUNCHERS = Set.of("mpirun", "mpiexec");

  /** Any other option is taken to have no value, so that reading stops early rather than late. */
  private static final Set<String> WITH_VALUE =
      Set.of(
          "np",
          "n",
          "x",
          "N",
          "H",
          "host",
          "hostfile",
          "machinefile",
          "bind-to",
          "map-by",
          "rank-by",
          "wdir",
          "wd",
          "npernode",
          "prefix",
          "output-filename",
          "timeout");

  TooFewSlots() {
    super(
        "program.too-few-slots",
        "mpirun asks for more processes than the operator's hostfile has slots. Open MPI then exits at once, after all the workers have started.");
  }

  @Override
  public void check(Subject subject, Report report) {
    RankSetup.Hostfile hostfile =
        RankGroup.of(subject)
            .setup()
            .hostfile(subject.workload())
            .filter(RankSetup.Hostfile::isOpenMpi)
            .orElse(null);
    if (hostfile == null) {
      return;
    }
    long hosts = Lists.sum(hostfile.hosts(), PodSet::total);
    for (Program program : Program.of(subject)) {
      for (Invocation whole : program.invocationsOf(LAUNCHERS)) {
        Invocation command = whole.beforeProgram(TooFewSlots::valuesOf);
        if (hosts == 0
            || command.isOpenEnded()
            || hasOwnHosts(command)
            || program.mentions("oversubscribe", "_hostfile=")) {
          continue;
        }
        command
            .option("-np", "--np", "-n", "--n")
            .flatMap(program::sizeOf)
            .filter(processes -> processes.value() > hosts * hostfile.slots())
            .ifPresent(
                processes ->
                    report.add(
                        processes.at(),
                        "%s asks for %d processes, and the hostfile has %s with %s each, so Open MPI will refuse to start."
                            .formatted(
                                command.name(),
                                processes.value(),
                                Plural.of(hosts, "host"),
                                Plural.of(hostfile.slots(), "slot")),
                        "Ask for at most %d, raise %s, or add workers."
                            .formatted(hosts * hostfile.slots(), hostfile.setting())));
      }
    }
  }

  private static int valuesOf(String option) {
    String name = option.substring(option.startsWith("--") ? 2 : 1);
    return name.endsWith("mca") ? 2 : WITH_VALUE.contains(name) ? 1 : 0;
  }

  private static boolean hasOwnHosts(Invocation command) {
    return command.has("-H", "-host", "--host")
        || command
            .option("-hostfile", "--hostfile", "-machinefile", "--machinefile")
            .filter(file -> !file.text().equals("/etc/mpi/hostfile"))
            .isPresent();
  }
}
