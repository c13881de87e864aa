package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.program.Invocation;
import io.podmuster.rules.program.Program;
import io.podmuster.rules.program.ProgramRule;
import java.util.regex.Pattern;

final class CommandReplacesSshd extends ProgramRule {
  private static final Pattern SSHD = Pattern.compile("\\bsshd\\b");

  CommandReplacesSshd() {
    super(
        "program.command-replaces-sshd",
        "An MPI runtime marks its workers as the trainer step, so the TrainJob's command replaces their SSH daemon too. The launcher then has nothing to connect to.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload job = subject.workload();
    TrainingRuntime runtime = TrainingRuntime.of(job).orElse(null);
    if (runtime == null || !job.is(Trainer.TRAIN_JOB) || runtime.mlPolicy().get("mpi").isAbsent()) {
      return;
    }
    Field trainer = job.object().get("spec", "trainer");
    Field own = trainer.get("command").or(trainer.get("args"));
    Field written =
        runtime
            .jobs()
            .named(TrainingRuntime.NODE)
            .flatMap(
                workers ->
                    workers
                        .get("template", "spec", "template", "spec", "containers")
                        .named(TrainingRuntime.NODE))
            .orElse(Field.ABSENT);
    if (own.isAbsent() || !startsSshd(written)) {
      return;
    }
    for (Program program : Program.of(subject)) {
      if (program.set().role().equals(TrainingRuntime.NODE)
          && program.container().get("name").is(TrainingRuntime.NODE)
          && !startsSshd(program.container())
          && !program.mentions("ssh start")
          && !Lists.any(program.invocations(), Invocation::isScript)) {
        report.add(
            own,
            "The runtime's job \"node\" has the label %s: trainer, so this command replaces sshd on the workers, and the launcher cannot reach them."
                .formatted(TrainingRuntime.ANCESTOR),
            "Use a runtime that has this label on its launcher alone.");
      }
    }
  }

  private static boolean startsSshd(Field container) {
    return Lists.any(
        Lists.concat(container.get("command").items(), container.get("args").items()),
        word -> SSHD.matcher(word.text()).find());
  }
}
