package io.podmuster.stamp;

import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.kube.LwsKeys;
import io.podmuster.settings.Provider;
import java.util.Optional;

/** The PodGroups that the LWS controller makes itself, and the names it gives them. */
final class LwsPodGroups {
  private LwsPodGroups() {}

  /** The provider under which the pod names one of them. */
  static Optional<Provider> providerOfOwnGroup(Field pod) {
    if (pod.label(LwsKeys.NAME).isAbsent()) {
      return Optional.empty();
    }
    Field volcano = GroupLink.field(Provider.VOLCANO, pod);
    if (volcano.isPresent() && volcano.is(volcanoName(pod))) {
      return Optional.of(Provider.VOLCANO);
    }
    boolean asked = !pod.annotation(LwsKeys.WORKLOAD_AWARE_SCHEDULING).text().isEmpty();
    return asked && !GroupLink.field(Provider.KUBERNETES, pod).text().isEmpty()
        ? Optional.of(Provider.KUBERNETES)
        : Optional.empty();
  }

  /** Which pods share the group, if it is one of LWS's. */
  static Optional<Level> level(Field pod) {
    return providerOfOwnGroup(pod)
        .flatMap(
            provider ->
                provider == Provider.VOLCANO ? Optional.of(Level.REPLICA) : nativeLevel(pod));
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
