package io.podmuster.rules.program;

import io.podmuster.rules.Rule;
import java.util.List;

/**
 * The rules about programs that start and then hang or crash. Kinds and schedulers add their own.
 */
public final class ProgramRules {
  public static final List<Rule> ALL =
      List.of(
          new TooFewGpus(),
          new NodeCount(),
          new TooFewSlots(),
          new SmallSharedMemory(),
          new ServiceMesh(),
          new HostNetworkDns());

  private ProgramRules() {}
}
