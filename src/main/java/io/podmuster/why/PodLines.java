package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kueue.Holds;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.text.Plural;
import io.podmuster.why.Cause.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A group's pods, with one line for all that are in the same state. */
final class PodLines {
  private static final int MOST_SHOWN = 6;

  private static final Set<String> FAILED_STARTS =
      Set.of(
          "FailedMount",
          "FailedAttachVolume",
          "FailedCreatePodSandBox",
          "FailedPrepareDynamicResources");

  private PodLines() {}

  record Key(PodState state, List<String> gates, String detail, boolean linkDropped) {}

  static Key keyOf(Field pod, Group group, Registry registry) {
    PodState state = PodState.of(pod);
    String detail =
        switch (state) {
          case UNSCHEDULED -> {
            String message = Unscheduled.messageOn(pod);
            String reason = Unscheduled.reasonIn(message, registry);
            yield reason.isEmpty() && !message.isEmpty()
                ? "waiting for the rest of the gang"
                : reason;
          }
          case TROUBLED -> PodState.trouble(pod).orElse("");
          case FAILED -> pod.get("status", "reason").text();
          default -> "";
        };

    return new Key(
        state,
        state == PodState.GATED ? Pods.gates(pod) : List.of(),
        Texts.quote(detail),
        state == PodState.GATED && group.hasLost(pod));
  }

  private static Optional<String> whoLifts(String gate, WorkloadState snapshot) {
    return Lists.first(
            snapshot.registry().all(Integration.Gate.class), known -> known.name().equals(gate))
        .map(Integration.Gate::lifted);
  }

  private static String whoLifts(String gate, Key key, WorkloadState snapshot) {
    return key.linkDropped() && gate.equals(Keys.POD_GROUP_GATE)
        ? "Podmuster keeps it, since the pod would start without its gang"
        : whoLifts(gate, snapshot).orElse("whichever controller set it lifts it");
  }

  static List<Branch> describe(Group group, WorkloadState snapshot, List<Cause> causes) {
    Map<Key, List<Field>> alike =
        group.pods().stream()
            .sorted(Comparator.comparing(PodState::of))
            .collect(
                Collectors.groupingBy(
                    pod -> keyOf(pod, group, snapshot.registry()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<Branch> lines = new ArrayList<>();
    alike.forEach(
        (key, pods) -> {
          List<Branch> details = new ArrayList<>();
          key.gates()
              .forEach(
                  gate ->
                      details.add(
                          Branch.leaf("gate " + gate + ": " + whoLifts(gate, key, snapshot))));
          if (!key.detail().isEmpty()) {
            details.add(Branch.leaf(key.detail()));
          }
          String subject = Plural.of(pods.size(), "pod");
          lines.add(
              new Branch(
                  subject
                      + " "
                      + key.state()
                      + ": "
                      + Texts.names(pods.stream().map(Meta::name).toList()),
                  details));
          cause(key, pods.get(0), group, snapshot).ifPresent(causes::add);
        });
    return Branch.atMost(MOST_SHOWN, lines, "state");
  }

  private static Optional<Cause> cause(Key key, Field pod, Group group, WorkloadState snapshot) {
    String name = "pod " + Meta.name(pod);
    return switch (key.state()) {
      case GATED -> Optional.of(gated(name, key.gates(), group, snapshot));
      case TROUBLED ->
          Optional.of(
              new Cause(
                  Stage.FAILING,
                  "in " + name + ", " + key.detail(),
                  "see that pod's Events and logs"));
      case STARTING -> Optional.of(starting(pod, snapshot));
      default -> Optional.empty();
    };
  }

  /** The kubelet says only in Events that it cannot mount a volume or prepare a device. */
  private static Cause starting(Field pod, WorkloadState snapshot) {
    String name = "pod " + Meta.name(pod);
    return Lists.first(
            snapshot.events(),
            event ->
                event.get("involvedObject", "uid").is(Meta.uid(pod))
                    && FAILED_STARTS.contains(event.get("reason").text()))
        .map(
            event ->
                new Cause(
                    Stage.FAILING,
                    "%s has a node and cannot start (%s)"
                        .formatted(name, Texts.quote(event.get("message").text())),
                    "remove that obstacle, and the kubelet will try again"))
        .orElseGet(
            () ->
                new Cause(
                    Stage.STARTING,
                    name + " has a node and is starting",
                    "wait for its images and volumes"));
  }

  private static Cause gated(String pod, List<String> gates, Group group, WorkloadState snapshot) {
    if (gates.contains(Keys.POD_GROUP_GATE) && group.podGroup().found().isPresent()) {
      return new Cause(
          Stage.GATE,
          pod + " is still gated although its PodGroup exists",
          "check that Podmuster's controller is running, or run podmuster release -n "
              + snapshot.namespace());
    }
    String gate = gates.get(0);
    if (gate.equals(Keys.OFFLOAD_GATE)) {
      return new Cause(
          Stage.GATE,
          pod + " is offloaded, and its site has not started it",
          "wait, or see its Events");
    }
    return new Cause(
        Stage.GATE,
        gate.equals(Holds.ADMISSION_GATE) ? CauseCode.QUEUE : CauseCode.GATED,
        pod + " is behind gate " + gate,
        whoLifts(gate, snapshot).orElse("find the controller that set it, which must lift it"));
  }
}
