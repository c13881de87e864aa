package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Level;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.Member;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.schedulers.volcano.VolcanoQueue;
import io.podmuster.settings.LwsSettings;
import io.podmuster.settings.Settings;
import java.util.Optional;
import java.util.OptionalLong;

/** The PodGroups that the LWS controller makes itself, and the names it gives them. */
final class LwsPodGroups {
  private LwsPodGroups() {}

  /** Under Volcano the controller gives every replica a PodGroup, asked or not. */
  static boolean areAlwaysMade(Settings settings) {
    return settings.lws().provider() == LwsSettings.ControllerProvider.VOLCANO;
  }

  static OperatorGroups askedFor(Field lws, PodSet leader, Settings settings) {
    Field asked = lws.get("spec", "scheduling");
    Field queue = VolcanoQueue.annotationOn(lws);
    Optional<GangScheduler> provider =
        switch (settings.lws().provider()) {
          case KUBERNETES -> Optional.of(Native.SCHEDULER);
          case VOLCANO -> Optional.of(Volcano.SCHEDULER);
          case NONE -> Optional.empty();
        };
    OperatorGroups groups =
        OperatorGroups.NONE
            .askedBy(GroupRequest.of(GroupRequest.Type.CONTROLLER, asked, provider))
            .askedBy(GroupRequest.of(GroupRequest.Type.QUEUE, queue, Volcano.SCHEDULER))
            .with(OperatorGroups.Policy.ofQueue(queue, true));
    // Without the setting, a Volcano queue on the set suggests the provider.
    if (asked.isPresent() || (!areAlwaysMade(settings) && queue.isAbsent())) {
      return groups;
    }
    return groups.with(
        new OperatorGang(
            areAlwaysMade(settings) ? OperatorGang.Source.CONFIGURED : OperatorGang.Source.SUPPOSED,
            "Each replica's Volcano PodGroup",
            Optional.of(Volcano.SCHEDULER),
            true,
            lws.get("spec", "startupPolicy").is("LeaderReady")
                ? OptionalLong.of(1)
                : OptionalLong.empty(),
            leader.spec().get("schedulerName"),
            false));
  }

  /** Warns of a gang label that does nothing, since the controller makes the group anyway. */
  static void checkLabelIsIdle(GangFacts facts, Report report) {
    if (!facts.workload().hasShape(Lws.LEADER_WORKER_SET)
        || !areAlwaysMade(facts.subject().settings())) {
      return;
    }
    for (Member member : facts.members()) {
      if (member.isGroupedByPodmuster() && member.requests().isEmpty()) {
        report.addDoubtful(
            member.template().label(Keys.GANG),
            "The setting lws.provider says that LeaderWorkerSet makes a Volcano PodGroup for every replica itself, so Podmuster will make none.",
            "Set the label to \"existing\", or remove it.");
      }
    }
  }

  /** The provider under which the pod names one of them. */
  static Optional<GangScheduler> providerOfOwnGroup(Field pod) {
    if (pod.label(LwsKeys.NAME).isAbsent()) {
      return Optional.empty();
    }
    Field volcano = Volcano.SCHEDULER.groupNameOn(pod);
    if (volcano.isPresent() && volcano.is(volcanoName(pod))) {
      return Optional.of(Volcano.SCHEDULER);
    }
    boolean asked = !pod.annotation(LwsKeys.WORKLOAD_AWARE_SCHEDULING).text().isEmpty();
    return asked && !Native.SCHEDULER.groupNameOn(pod).text().isEmpty()
        ? Optional.of(Native.SCHEDULER)
        : Optional.empty();
  }

  /** Which pods share the group, if it is one of LWS's. */
  static Optional<Level> level(Field pod) {
    return providerOfOwnGroup(pod)
        .flatMap(
            provider ->
                provider.equals(Volcano.SCHEDULER) ? Optional.of(Level.REPLICA) : nativeLevel(pod));
  }

  static Optional<Level> nativeLevel(Field pod) {
    return switch (pod.annotation(LwsKeys.WORKLOAD_AWARE_SCHEDULING).text()) {
      case "lws" -> Optional.of(Level.WORKLOAD);
      case "replica", "true" -> Optional.of(Level.REPLICA);
      case "role" -> Optional.of(Level.ROLE);
      default -> Optional.empty();
    };
  }

  static String volcanoName(Field pod) {
    return String.join(
        "-",
        pod.label(LwsKeys.NAME).text(),
        pod.label(LwsKeys.GROUP_INDEX).text(),
        pod.label(LwsKeys.REVISION).text());
  }

  /**
   * An incarnation in the Workload's name stays. None is drawn, since only the newest controllers
   * know them.
   */
  static String nativeName(Field pod, Level level) {
    String workload = pod.annotation(LwsKeys.WORKLOAD_NAME).textOr(pod.label(LwsKeys.NAME).text());
    if (level == Level.WORKLOAD) {
      return workload + "-lws";
    }
    String role = pod.label(LwsKeys.WORKER_INDEX).is("0") ? "-leader-" : "-worker-";
    return workload
        + "-"
        + pod.label(LwsKeys.GROUP_INDEX).text()
        + (level == Level.ROLE ? role : "-")
        + pod.label(LwsKeys.REVISION).text();
  }
}
