package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.model.Contribution;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.Optional;

/** What an operator does to make the pods of its workloads the ranks of one program. */
public interface RankSetup extends Contribution {
  RankSetup NONE = workload -> false;

  /**
   * The variable from which torchrun takes its number of processes, unless its command states one.
   */
  String TORCH_PROCESSES = "PET_NPROC_PER_NODE";

  /**
   * The hostfile that the operator writes for MPI.
   *
   * @param hosts the pod sets that it lists
   * @param slots how many processes each of their pods takes
   * @param setting the field that decides that, as the user would write it
   * @param isOpenMpi the other implementations start more processes than there are slots
   */
  record Hostfile(List<PodSet> hosts, long slots, String setting, boolean isOpenMpi) {}

  /** For a kind whose users may join its pods into a Ray cluster by means that cannot be seen. */
  static RankSetup poolingGpus(Kind kind) {
    return new RankSetup() {
      @Override
      public boolean covers(Workload workload) {
        return workload.is(kind);
      }

      @Override
      public boolean poolsGpus() {
        return true;
      }
    };
  }

  boolean covers(Workload workload);

  /** The value, a string or number, that the operator gives a container's variable; else absent. */
  default Field variable(String name, Program program) {
    return Field.ABSENT;
  }

  /** A shell command that the operator runs in this container, besides its own; else absent. */
  default Field entrypoint(Workload workload, PodSet set, Field container) {
    return Field.ABSENT;
  }

  default Optional<Hostfile> hostfile(Workload workload) {
    return Optional.empty();
  }

  /**
   * What this container looks up in the cluster's DNS to find the other ranks, as a noun phrase.
   */
  default Optional<String> peerName(Program program) {
    return Optional.empty();
  }

  /** Whether the operator gives pods on the host's network the cluster's DNS. */
  default boolean setsDnsPolicy() {
    return false;
  }

  default boolean mountsSharedMemory(Workload workload) {
    return false;
  }

  /**
   * Whether the operator divides a replica into smaller groups, each of which may run the program.
   */
  default boolean splitsReplicas(Workload workload) {
    return false;
  }

  /** Whether a program in one pod can use the GPUs of the others. */
  default boolean poolsGpus() {
    return false;
  }

  /** Whether the set's pods connect to each other on ports that no Service lists. */
  default boolean usesUnlistedPorts(Workload workload, PodSet set) {
    return false;
  }
}
