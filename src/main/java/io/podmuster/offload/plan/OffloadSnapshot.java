package io.podmuster.offload.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.kube.Pods;
import io.podmuster.model.Registry;
import io.podmuster.model.Workload;
import io.podmuster.offload.plan.RemoteJob.Member;
import io.podmuster.settings.OffloadSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that is known of one group.
 *
 * @param jobs read before {@code drain} and {@code pods}: so a claim without a record is truly one,
 *     and a drain either sees a record or stops it from being sent
 * @param pods by UID: those with the group's label, and the members of its jobs
 * @param owners by pod UID, the workload of each free pod whose owner chain holds
 * @param isOverfull whether the group has more waiting pods than Podmuster can hold
 * @param ownerDoubt why the owner of a free pod is not known either to exist or to be gone
 * @param statuses by pod UID
 */
public record OffloadSnapshot(
    Registry registry,
    List<RemoteJob> jobs,
    Optional<DrainRequest> drain,
    Map<String, Field> pods,
    Map<String, Workload> owners,
    boolean isOverfull,
    Optional<String> ownerDoubt,
    Map<String, ReportedStatus> statuses,
    OffloadSettings settings,
    Instant now) {

  /** The live pods that wait to join a job. */
  public static List<Field> freePods(List<RemoteJob> jobs, Collection<Field> pods) {
    Set<String> taken =
        jobs.stream()
            .flatMap(job -> job.members().stream())
            .map(Member::uid)
            .collect(Collectors.toSet());
    return pods.stream()
        .filter(pod -> isLive(pod) && claim(pod).isEmpty() && !taken.contains(Meta.uid(pod)))
        .sorted(Comparator.comparing(Meta::name))
        .toList();
  }

  /** The members to ask the site about, as it wants to see them. */
  public List<Field> podsToPoll() {
    List<Field> wanted = new ArrayList<>();
    for (RemoteJob job : jobs) {
      if (job.state() == RemoteJob.State.SENDING || job.state() == RemoteJob.State.SUBMITTED) {
        job.members().stream()
            .filter(member -> !isSettled(job, member))
            .forEach(member -> wanted.add(podOrStandIn(job, member)));
      }
    }
    // The plugin asks Slurm pod by pod. With rank 0 last, "rank 0 runs" holds for the whole answer.
    Collections.reverse(wanted);
    return wanted;
  }

  /** Whether the site has no more news of a member. */
  boolean isSettled(RemoteJob job, Member member) {
    return member.deleted()
        || (member.hasEnded() && pod(job, member).filter(PodStatusMirror::isOpen).isEmpty());
  }

  /** A member's pod, unless it is gone or has joined another job. */
  Optional<Field> pod(RemoteJob job, Member member) {
    return Optional.ofNullable(pods.get(member.uid()))
        .filter(pod -> claim(pod).isEmpty() || claim(pod).equals(job.uid()));
  }

  public List<Field> podsOf(RemoteJob job) {
    return job.members().stream().flatMap(member -> pod(job, member).stream()).toList();
  }

  /** A member's pod, or as much of it as the record holds. */
  Field podOrStandIn(RemoteJob job, Member member) {
    return pod(job, member)
        .orElseGet(
            () -> {
              ObjectNode pod = Json.object();
              pod.putObject("metadata")
                  .put("name", member.name())
                  .put("namespace", job.group().namespace())
                  .put("uid", member.uid())
                  .putObject("annotations")
                  .put(OffloadKeys.JOB_UID, job.uid());
              ArrayNode containers = pod.putObject("spec").putArray("containers");
              member.containers().forEach(name -> containers.addObject().put("name", name));
              return Field.of(pod);
            });
  }

  /** Without rank 0's pod, the reading that lets no rank pass or run on unnoticed. */
  JobEnding ending(RemoteJob job) {
    return pod(job, job.members().get(0))
        .map(head -> JobEnding.of(head, registry))
        .orElse(JobEnding.EVERY_RANK);
  }

  Optional<ReportedStatus> lastReport(Member member) {
    return Optional.ofNullable(statuses.get(member.uid()));
  }

  public boolean isDraining() {
    return drain.filter(request -> request.holdsAt(now)).isPresent();
  }

  boolean isCancelling() {
    return isDraining() && !now.isBefore(drain.orElseThrow().cancelAt());
  }

  public static boolean isLive(Field pod) {
    return Pods.hasGate(pod, Keys.OFFLOAD_GATE)
        && !Meta.isTerminating(pod)
        && !Pods.isFinished(pod);
  }

  static String claim(Field pod) {
    return pod.annotation(OffloadKeys.JOB_UID).text();
  }
}
