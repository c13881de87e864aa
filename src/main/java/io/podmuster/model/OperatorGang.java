package io.podmuster.model;

import io.podmuster.json.Field;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A group of all of a workload's members, or of each replica's, that someone other than Podmuster
 * makes.
 *
 * @param title what to call it at the start of a sentence
 * @param system empty where it is not known
 * @param minimum empty if the group waits for all its pods
 * @param at the field that states the minimum, else the one that asks for the group
 * @param explicit whether somebody wrote the minimum down
 */
public record OperatorGang(
    Source source,
    String title,
    Optional<GangScheduler> system,
    boolean perReplica,
    OptionalLong minimum,
    Field at,
    boolean explicit) {
  /** Why a workload has a group. */
  public enum Source {
    PODMUSTER,
    /** The user names the group, so other workloads may be in it too. */
    NAMED,
    /** A Job asks for it in {@code spec.scheduling}. */
    JOB,
    /** The workload asks its controller for it. */
    CONTROLLER,
    /** The operator makes it if it runs with its {@link GangFlag}. */
    OPERATOR,
    /** The scheduler makes it by itself, with a minimum from an annotation. */
    ANNOTATION,
    /** The settings say that the controller makes it for every workload. */
    CONFIGURED,
    /**
     * The workload suggests that the controller is set up so. This counts only where there is no
     * other group.
     */
    SUPPOSED
  }
}
