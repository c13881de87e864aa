package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The record of one attempt to run a group at a site. It is written before anything else happens
 * and removed last, so whatever runs at a site can be found from the records alone.
 *
 * @param uid the {@code groupUID}, derived from the members
 * @param members in rank order
 * @param since when the state was entered
 * @param attempts how often the site has put the job off
 * @param jobId the site's id; empty if its answer was lost
 * @param resourceVersion of the stored record; empty for one that is still to be created
 */
public record RemoteJob(
    String uid,
    OffloadGroupKey group,
    String endpoint,
    List<Member> members,
    State state,
    Instant since,
    int attempts,
    String jobId,
    JobCause cause,
    String resourceVersion) {
  public enum State {
    /** No job exists. The members are being claimed, or the next attempt is not yet due. */
    PREPARED,
    /** No job exists and none will. The members are being freed for another group. */
    WITHDRAWN,
    /** The call may have been made. Only its maker, on a clear refusal, goes back from here. */
    SENDING,
    SUBMITTED,
    /** Every member has ended. The site keeps its logs until the pod is deleted. */
    FINISHED,
    /** Every member is being deleted at the site. */
    CLOSING,
    /** Nothing is left at the site. The members are being failed and let go. */
    CLOSED;

    /** Whether a later job of the same group has to wait. */
    boolean mayRun() {
      return this != FINISHED && this != CLOSED;
    }
  }

  /** How a member ended by the site's word. A pod's phase does not prove that. */
  public enum Outcome {
    NONE,
    SUCCEEDED,
    FAILED
  }

  /**
   * @param containers their names, to ask about a member whose pod is gone
   * @param deleted whether the site has confirmed its deletion
   */
  public record Member(
      String name, String uid, List<String> containers, Outcome outcome, boolean deleted) {
    public Member {
      containers = List.copyOf(containers);
    }

    static Member of(Field pod) {
      List<String> containers =
          pod.get("spec", "containers").items().stream()
              .map(container -> container.get("name").text())
              .toList();
      return new Member(Meta.name(pod), Meta.uid(pod), containers, Outcome.NONE, false);
    }

    boolean hasEnded() {
      return outcome != Outcome.NONE;
    }

    Member with(Outcome newOutcome) {
      return new Member(name, uid, containers, newOutcome, deleted);
    }

    Member withDeleted(boolean isDeleted) {
      return new Member(name, uid, containers, outcome, isDeleted);
    }
  }

  public RemoteJob {
    members = List.copyOf(members);
  }

  /** No less than the members of a job of these pods take in its record. */
  static long recordBytes(List<Field> pods) {
    return pods.stream()
        .map(Member::of)
        .mapToLong(
            member ->
                110
                    + member.name().length()
                    + member.containers().stream().mapToLong(name -> name.length() + 3).sum())
        .sum();
  }

  static RemoteJob prepare(List<Field> pods, Instant now) {
    String uids = pods.stream().map(Meta::uid).collect(Collectors.joining("\n"));
    return of(UUID.nameUUIDFromBytes(uids.getBytes(StandardCharsets.UTF_8)).toString(), pods, now);
  }

  static RemoteJob of(String uid, List<Field> pods, Instant now) {
    Field head = pods.get(0);
    return new RemoteJob(
        uid,
        OffloadGroupKey.of(head),
        head.label(Keys.OFFLOAD).text(),
        pods.stream().map(Member::of).toList(),
        State.PREPARED,
        now,
        0,
        "",
        JobCause.NONE,
        "");
  }

  public RemoteJob enter(State next, JobCause why, Instant now) {
    return new RemoteJob(
        uid, group, endpoint, members, next, now, attempts, jobId, why, resourceVersion);
  }

  public RemoteJob putOff(JobCause why, Instant now) {
    return new RemoteJob(
        uid,
        group,
        endpoint,
        members,
        State.PREPARED,
        now,
        attempts + 1,
        jobId,
        why,
        resourceVersion);
  }

  public RemoteJob withDeleted(Set<String> podUids) {
    return withMembers(
        member -> member.withDeleted(member.deleted() || podUids.contains(member.uid())));
  }

  public RemoteJob withResourceVersion(String version) {
    return new RemoteJob(
        uid, group, endpoint, members, state, since, attempts, jobId, cause, version);
  }

  RemoteJob withJobId(String id) {
    return new RemoteJob(
        uid, group, endpoint, members, state, since, attempts, id, cause, resourceVersion);
  }

  RemoteJob withMembers(UnaryOperator<Member> change) {
    return new RemoteJob(
        uid,
        group,
        endpoint,
        members.stream().map(change).toList(),
        state,
        since,
        attempts,
        jobId,
        cause,
        resourceVersion);
  }
}
