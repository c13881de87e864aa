package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kueue.Holds;
import io.podmuster.model.Trait;
import io.podmuster.rules.queue.SchedulerQueues;
import io.podmuster.why.Cause.Stage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The queues that the workload is in, and what Kueue says of it. */
final class QueueSection {
  private static final int MOST_STATES = 5;
  private static final Set<String> FINAL_REASONS = Set.of("ExceedsMaxQuota", "NoMatchingFlavor");

  private static final String FULL = "insufficient unused quota";

  private QueueSection() {}

  static List<Branch> describe(WorkloadState snapshot, List<Cause> causes) {
    List<Field> workloads = snapshot.kueueWorkloads().orElse(List.of());
    Set<String> names = new LinkedHashSet<>(snapshot.queueNames());
    workloads.forEach(workload -> names.add(workload.get("spec", "queueName").text()));
    List<Branch> queues = new ArrayList<>();
    for (String name : names) {
      List<Field> queued =
          workloads.stream()
              .filter(workload -> workload.get("spec", "queueName").is(name))
              .toList();
      queues.add(
          new Branch(
              "Kueue queue " + name + ": " + kueueQueue(name, snapshot),
              workloads(queued, causes)));
    }
    if (!names.isEmpty() && snapshot.kueueWorkloads().filter(List::isEmpty).isPresent()) {
      withoutWorkload(snapshot).ifPresent(causes::add);
    }
    snapshot.groups().stream()
        .flatMap(group -> group.podGroup().found().stream())
        .flatMap(
            podGroup ->
                snapshot.registry().all(SchedulerQueues.class).stream()
                    .flatMap(each -> each.queueOf(podGroup).stream()))
        .map(
            queue ->
                queue.noun()
                    + " "
                    + queue.name()
                    + ": "
                    + state(snapshot.cluster().get(queue.kind(), "", queue.name()), queue.state()))
        .distinct()
        .forEach(line -> queues.add(Branch.leaf(line)));
    return queues;
  }

  private static String kueueQueue(String name, WorkloadState snapshot) {
    Lookup local = snapshot.cluster().get(Kinds.LOCAL_QUEUE, snapshot.namespace(), name);
    return state(
        local,
        queue -> {
          String clusterQueue = queue.get("spec", "clusterQueue").text();
          return activity(queue)
              + ", in ClusterQueue "
              + clusterQueue
              + " ("
              + state(
                  snapshot.cluster().get(Kinds.CLUSTER_QUEUE, "", clusterQueue),
                  found -> activity(found) + load(found))
              + ")";
        });
  }

  private static String activity(Field queue) {
    String stop = queue.get("spec", "stopPolicy").textOr("None");
    Field active = Conditions.of(queue, "Active");
    if (!stop.equals("None")) {
      return "stopped by " + stop;
    }
    return active.get("status").is("False") ? "inactive: " + active.get("reason").text() : "open";
  }

  private static String load(Field queue) {
    Field status = queue.get("status");
    return status.get("pendingWorkloads").isAbsent()
        ? ""
        : ", %d admitted, %d waiting"
            .formatted(
                status.get("admittedWorkloads").numberOr(0),
                status.get("pendingWorkloads").numberOr(0));
  }

  private static String state(Lookup queue, Function<Field, String> ofFound) {
    return queue.found().map(ofFound).orElse(queue.isAbsent() ? "does not exist" : "state unknown");
  }

  private static List<Branch> workloads(List<Field> workloads, List<Cause> causes) {
    Map<String, List<String>> byState = new LinkedHashMap<>();
    for (Field workload : workloads) {
      byState
          .computeIfAbsent(explain(workload, causes), unused -> new ArrayList<>())
          .add(Meta.name(workload));
    }
    List<Branch> lines = new ArrayList<>();
    byState.forEach(
        (state, names) ->
            lines.add(
                Branch.leaf(
                    (names.size() == 1 ? "Workload " : "Workloads ")
                        + Texts.names(names)
                        + ": "
                        + state)));
    return Branch.atMost(MOST_STATES, lines, "state");
  }

  private static String explain(Field workload, List<Cause> causes) {
    String name = "Workload " + Meta.name(workload);
    if (Conditions.isTrue(workload, "Finished")) {
      return "finished";
    }
    if (workload.get("spec", "active").isPresent() && !workload.get("spec", "active").isTrue()) {
      causes.add(
          new Cause(
              Stage.IMPOSSIBLE,
              "Kueue's " + name + " is deactivated",
              "see its Events for the reason, then set its spec.active to true"));
      return "deactivated";
    }
    if (Conditions.isTrue(workload, "Admitted")) {
      return "admitted";
    }
    String gatedBy = workload.annotation(Holds.GATED_BY).text();
    if (!gatedBy.isEmpty()) {
      causes.add(
          new Cause(
              Stage.QUEUE,
              "Kueue reserves nothing while " + Holds.GATED_BY + " lists " + gatedBy,
              "check that this controller is running, or remove it from the annotation"));
      return "held by " + gatedBy;
    }
    if (Conditions.isTrue(workload, "QuotaReserved")) {
      String checks =
          workload.get("status", "admissionChecks").items().stream()
              .filter(check -> !check.get("state").is("Ready"))
              .map(check -> check.get("name").text())
              .collect(Collectors.joining(", "));
      String awaited = checks.isEmpty() ? "admission" : "admission check " + checks;
      causes.add(
          new Cause(
              Stage.QUEUE,
              name + " has its quota and waits for " + awaited,
              "wait, or ask whoever runs the queue's checks"));
      return "has quota, waits for " + awaited;
    }
    return waitingForQuota(workload, causes);
  }

  private static String waitingForQuota(Field workload, List<Cause> causes) {
    Field reserved = Conditions.of(workload, "QuotaReserved");
    String message = Texts.quote(reserved.get("message").text());
    String queue = workload.get("spec", "queueName").text();
    // With several pod sets, Kueue's reason can follow from flavors that it chose for today's load.
    if ((FINAL_REASONS.contains(reserved.get("reason").text()) || isAboveEveryFlavor(message))
        && workload.get("spec", "podSets").items().size() == 1) {
      causes.add(
          new Cause(
              Stage.IMPOSSIBLE,
              "Kueue finds that queue %s cannot hold the workload (%s)".formatted(queue, message),
              "ask for less, or name another queue"));
    } else {
      causes.add(notYet(reserved, queue, message));
    }
    return "waiting" + (message.isEmpty() ? "" : " (" + message + ")");
  }

  /**
   * Most releases of Kueue give the reason "Pending" whatever the obstacle, so the message must
   * tell.
   */
  private static boolean isAboveEveryFlavor(String message) {
    return message.contains("> maximum capacity")
        && !message.contains(FULL)
        && !message.contains("topology")
        && !message.endsWith("…");
  }

  private static Cause notYet(Field reserved, String queue, String message) {
    String quoted = message.isEmpty() ? "" : " (" + message + ")";
    if (message.contains(FULL)) {
      return new Cause(
          Stage.QUEUE,
          "Kueue queue " + queue + " is full" + quoted,
          "wait for other workloads to finish, or have the quota raised, since more nodes will not help");
    }
    if (reserved.get("reason").is("TopologyPlacementFailed") || message.contains("topology \"")) {
      return new Cause(
          Stage.QUEUE,
          "Kueue finds no room on the nodes" + quoted,
          "free or add nodes in one topology domain, since more quota will not help");
    }
    return message.isEmpty()
        ? new Cause(
            Stage.QUEUE,
            "the workload waits for quota in queue " + queue,
            "wait for other workloads to finish, or ask for less")
        : new Cause(
            Stage.QUEUE,
            "Kueue has not admitted the workload from queue " + queue + quoted,
            "if that lasts, see to what Kueue names");
  }

  private static Optional<Cause> withoutWorkload(WorkloadState snapshot) {
    Field top = snapshot.family().top();
    boolean gated =
        snapshot.family().pods().stream().anyMatch(pod -> Pods.hasGate(pod, Holds.ADMISSION_GATE));
    if (!gated
        && (snapshot.suspension(top).isEmpty()
            || snapshot
                .registry()
                .definitionFor(top)
                .filter(kind -> kind.has(Trait.RECURRING))
                .isPresent())) {
      return Optional.empty();
    }
    long total = top.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT).numberInText().orElse(0);
    return Optional.of(
        snapshot.livePods() < total
            ? new Cause(
                Stage.QUEUE,
                "Kueue waits for all %d pods of the group, and has %d"
                    .formatted(total, snapshot.livePods()),
                "create the others")
            : new Cause(
                Stage.QUEUE,
                "Kueue has made no Workload for it",
                "if that lasts, check that Kueue is running and manages this kind and namespace"));
  }
}
