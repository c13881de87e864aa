package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;

final class SmallSharedMemory extends ProgramRule {
  /** What containerd and CRI-O give a pod. */
  private static final BigDecimal DEFAULT_BYTES = BigDecimal.valueOf(64 << 20);

  private static final Set<String> PATHS = Set.of("/dev/shm", "/dev/shm/", "/dev", "/dev/");

  SmallSharedMemory() {
    super(
        "program.small-shared-memory",
        "vLLM, SGLang or torchrun runs several GPU ranks in a container whose /dev/shm has the default 64Mi or less. NCCL and PyTorch exchange data there, and fail with a bus error once it is full.");
  }

  @Override
  public void check(Subject subject, Report report) {
    if (RankGroup.of(subject).setup().mountsSharedMemory(subject.workload())) {
      return;
    }
    // Only these programs are known to need it. Many MPI programs, for example, do not.
    for (Program program : Lists.filter(Program.of(subject), Program::statesCommand)) {
      long started = 1;
      for (RankDemand demand : Lists.filter(RankDemand.of(program), RankDemand::exchange)) {
        started = Math.max(started, demand.ranksPerPod().orElse(1));
      }
      long ranks = started > 1 ? Math.min(started, program.gpus().orElse(0)) : 1;
      if (ranks > 1
          && !program.set().spec().get("hostIPC").isTrue()
          && !program.mentions("nccl_shm_disable=1", "/dev/shm")) {
        check(program, ranks, report);
      }
    }
  }

  private static void check(Program program, long ranks, Report report) {
    Field mounts = program.container().get("volumeMounts");
    Optional<Field> mount =
        Lists.first(mounts.items(), each -> PATHS.contains(each.get("mountPath").text()));
    Field limit =
        mount
            .flatMap(each -> program.set().spec().get("volumes").named(each.get("name").text()))
            .orElse(Field.ABSENT)
            .get("emptyDir", "sizeLimit");
    // A limit of 0 is none.
    Optional<BigDecimal> bytes =
        mount.isEmpty()
            ? Optional.of(DEFAULT_BYTES)
            : Quantity.of(limit)
                .filter(size -> size.signum() > 0 && size.compareTo(DEFAULT_BYTES) <= 0);
    if (bytes.isPresent() && program.staysAsWritten()) {
      report.add(
          mount.isEmpty() ? mounts : limit,
          "%s runs %d GPU ranks with %s of shared memory, so they are likely to fail with an NCCL or bus error."
              .formatted(
                  Template.describe(program.container()),
                  ranks,
                  Quantity.format("memory", bytes.get())),
          mount.isEmpty()
              ? "Mount an emptyDir with medium: Memory at /dev/shm."
              : "Raise the sizeLimit to some GiB, or remove it.");
    }
  }
}
