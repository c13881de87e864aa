package io.podmuster.model;

import io.podmuster.kube.Lists;
import io.podmuster.kube.Ordinals;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * The order of the pods of a group: the leading role first, then the roles as the workload lists
 * them; within a role by replica; within a replica by index. A pod's rank is its place in that
 * order, from 0.
 */
public final class Ranks {
  private static final long NO_INDEX = -1;

  /**
   * @param period what each further replica adds, where replicas follow one another whole; else 0
   */
  public record Run(long first, long last, long period) {}

  private Ranks() {}

  /**
   * The ranks that a new group's pods will get, by pod set. A set whose pods are not numbered has
   * none.
   */
  public static Map<String, Run> runs(Gang gang, WorkloadKind kind) {
    Map<String, Run> runs = new HashMap<>();
    boolean severalReplicas =
        Lists.any(gang.parts(), part -> part.pods() > part.podSet().count().value());
    boolean interleaved = severalReplicas && kind.replicas() == WorkloadKind.Replicas.OF_ALL_ROLES;
    long period = interleaved ? Lists.sum(gang.parts(), part -> part.podSet().count().value()) : 0;
    long first = 0;
    for (Gang.Part part : headFirst(gang.parts(), each -> each.podSet().role(), Roles.LAUNCHER)) {
      PodSet set = part.podSet();
      long pods = interleaved ? set.count().value() : part.pods();
      if (set.numbering() == PodSet.Numbering.ALL
          || (set.numbering() == PodSet.Numbering.WITHIN_REPLICA
              && Level.of(set.template()).filter(kind::isPerReplica).isPresent())) {
        runs.put(set.role(), new Run(first, first + pods - 1, period));
      }
      first += pods;
    }
    return runs;
  }

  /** The rank where the pod alone decides it. */
  public static OptionalLong fromPod(Membership member, Level level) {
    WorkloadKind kind = member.kind();
    if (kind.replicas() != WorkloadKind.Replicas.NONE && !kind.isPerReplica(level)) {
      return OptionalLong.empty();
    }
    return kind.isPerRole(level)
        ? member.position().rankInRole()
        : member.position().rankInReplica();
  }

  /** The rank, given the workload's counts; empty where the kind gives no order. */
  public static OptionalLong of(Membership member, Level level, Workload workload) {
    OptionalLong own = fromPod(member, level);
    Gang gang = Gangs.holding(member.podSet(), level, workload).orElse(null);
    PodSet set = workload.podSet(member.podSet()).orElse(null);
    if (own.isPresent() || gang == null || set == null) {
      return own;
    }
    Position position = member.position();
    OptionalLong index = indexIn(set, position);
    OptionalLong replica =
        member.replica().isEmpty() || member.kind().isPerReplica(level)
            ? OptionalLong.of(0)
            : Ordinals.parse(member.replica());
    if (index.isEmpty() || replica.isEmpty()) {
      return OptionalLong.empty();
    }
    if (position.rankInReplica().isPresent()) {
      // Replicas that number their own pods follow one another whole.
      return OptionalLong.of(
          replica.getAsLong() * position.replicaSize().orElse(1)
              + position.rankInReplica().getAsLong());
    }
    long before = 0;
    for (Gang.Part part : headFirst(gang.parts(), each -> each.podSet().role(), Roles.LAUNCHER)) {
      if (part.podSet().role().equals(set.role())) {
        break;
      }
      before += part.pods();
    }
    return OptionalLong.of(before + replica.getAsLong() * set.count().value() + index.getAsLong());
  }

  /**
   * The same order as a comparison, for a caller that has all the pods and numbers them without
   * gaps.
   */
  public static Comparator<Membership> order(List<String> roles, String head) {
    List<String> ordered =
        headFirst(roles, Function.identity(), head.isEmpty() ? Roles.LAUNCHER : head);
    return Comparator.<Membership>comparingInt(member -> ordered.indexOf(member.podSet()))
        .thenComparingLong(
            member ->
                Ordinals.parse(member.replica())
                    .orElse(member.position().hostGroup().orElse(NO_INDEX)))
        .thenComparingLong(
            member -> member.index().orElse(member.position().host().orElse(NO_INDEX)));
  }

  /** Whether no two pods of a workload may be equal in the {@link #order}. */
  public static boolean isNumbered(Membership member) {
    return member.index().isPresent() || member.position().host().isPresent();
  }

  private static <T> List<T> headFirst(List<T> roles, Function<T, String> name, String head) {
    return roles.stream()
        .sorted(Comparator.comparing(role -> !name.apply(role).equals(head)))
        .toList();
  }

  private static OptionalLong indexIn(PodSet set, Position position) {
    if (position.index().isPresent()) {
      long index = position.index().getAsLong() - set.firstIndex();
      return index < 0 ? OptionalLong.empty() : OptionalLong.of(index);
    }
    return position.hostGroup().isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(
            position.hostGroup().getAsLong() * set.hostGroups().size() + position.host().orElse(0));
  }
}
