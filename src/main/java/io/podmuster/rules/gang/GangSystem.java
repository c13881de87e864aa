package io.podmuster.rules.gang;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The gang schedulers that Podmuster recognises, of which it makes groups for the first three. */
enum GangSystem {
  NATIVE("Kubernetes' own gang scheduling"),
  VOLCANO("Volcano"),
  COSCHEDULING("coscheduling"),
  KAI("KAI"),
  KOORDINATOR("Koordinator"),
  YUNIKORN("YuniKorn");

  static final String VOLCANO_MIN_MEMBER = "scheduling.volcano.sh/group-min-member";
  static final String KAI_GROUP = "pod-group-name";
  static final String KOORDINATOR_LABEL = "pod-group.scheduling.sigs.k8s.io";
  static final String KOORDINATOR_ANNOTATION = "gang.scheduling.koordinator.sh/name";
  static final String YUNIKORN_GROUPS = "yunikorn.apache.org/task-groups";
  static final String YUNIKORN_GROUP = "yunikorn.apache.org/task-group-name";

  static final List<GangSystem> WITHOUT_PROVIDER = List.of(KAI, KOORDINATOR, YUNIKORN);

  private static final Map<String, GangSystem> USUAL_SCHEDULERS =
      Map.of("kai-scheduler", KAI, "koord-scheduler", KOORDINATOR, "yunikorn", YUNIKORN);

  private final String title;

  GangSystem(String title) {
    this.title = title;
  }

  static GangSystem of(Provider provider) {
    return switch (provider) {
      case KUBERNETES -> NATIVE;
      case VOLCANO -> VOLCANO;
      case COSCHEDULING -> COSCHEDULING;
    };
  }

  /** Empty for a scheduler of which nothing is known. */
  static Optional<GangSystem> ofScheduler(String name, Settings settings) {
    return settings
        .gang()
        .providerOf(name)
        .map(GangSystem::of)
        .or(() -> Optional.ofNullable(USUAL_SCHEDULERS.get(name)));
  }

  /** The field by which a pod or template names its group. */
  Field marker(Field pod) {
    return switch (this) {
      case NATIVE -> GroupLink.field(Provider.KUBERNETES, pod);
      case VOLCANO -> GroupLink.field(Provider.VOLCANO, pod);
      case COSCHEDULING -> GroupLink.field(Provider.COSCHEDULING, pod);
      case KAI -> pod.annotation(KAI_GROUP);
      case KOORDINATOR ->
          pod.label(KOORDINATOR_LABEL)
              .or(pod.label(KOORDINATOR_LABEL + "/name"))
              .or(pod.annotation(KOORDINATOR_ANNOTATION));
      case YUNIKORN -> pod.annotation(YUNIKORN_GROUP);
    };
  }

  static Field koordinatorMinimum(Field pod) {
    return pod.label(KOORDINATOR_LABEL + "/min-available")
        .or(pod.annotation("gang.scheduling.koordinator.sh/min-available"));
  }

  Optional<Kind> podGroupKind() {
    return switch (this) {
      case NATIVE -> Optional.of(Kinds.NATIVE_POD_GROUP);
      case VOLCANO -> Optional.of(Kinds.VOLCANO_POD_GROUP);
      case COSCHEDULING -> Optional.of(Kinds.COSCHEDULING_POD_GROUP);
      case KAI -> Optional.of(Kinds.KAI_POD_GROUP);
      case KOORDINATOR -> Optional.of(Kinds.KOORDINATOR_POD_GROUP);
      case YUNIKORN -> Optional.empty();
    };
  }

  /** False only where a scheduler of this system is known to ignore the other's marker. */
  boolean mayRead(GangSystem other) {
    return switch (other) {
      case NATIVE -> this != VOLCANO;
      // A plugin of any kube-scheduler may be coscheduling, and YuniKorn's webhook takes over its
      // pods.
      case COSCHEDULING, YUNIKORN -> this == other || this == NATIVE;
      case VOLCANO, KAI, KOORDINATOR -> this == other;
    };
  }

  @Override
  public String toString() {
    return title;
  }
}
