package io.podmuster.why;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.LwsKeys;
import io.podmuster.settings.Provider;
import java.util.List;
import java.util.Optional;

/**
 * The group that a pod is shown under.
 *
 * @param podGroup the kind of its PodGroup; empty for a group that has no such object
 * @param name empty for a pod in no group
 */
record GroupKey(Optional<Kind> podGroup, String noun, String name) {
  private static final String KAI_ANNOTATION = "pod-group-name";

  static GroupKey podGroup(Kind kind, String name) {
    return new GroupKey(Optional.of(kind), "PodGroup", name);
  }

  static boolean isPodGroup(Kind kind) {
    return kind.name().equals(Kinds.NATIVE_POD_GROUP.name());
  }

  static GroupKey of(Field pod) {
    Optional<Provider> stamped = Provider.named(pod.annotation(Keys.PROVIDER).text());
    if (stamped.isPresent()) {
      return podGroup(
          GroupLink.podGroupKind(stamped.get()), pod.annotation(Keys.POD_GROUP_NAME).text());
    }
    List<Provider> named = GroupLink.namedBy(pod);
    if (!named.isEmpty()) {
      return podGroup(
          GroupLink.podGroupKind(named.get(0)), GroupLink.field(named.get(0), pod).text());
    }
    if (pod.annotation(KAI_ANNOTATION).isPresent()) {
      return podGroup(Kinds.KAI_POD_GROUP, pod.annotation(KAI_ANNOTATION).text());
    }
    if (pod.label(Keys.GROUP).isPresent()) {
      return new GroupKey(Optional.empty(), "Group", pod.label(Keys.GROUP).text());
    }
    if (pod.label(LwsKeys.GROUP_INDEX).isPresent()) {
      return new GroupKey(
          Optional.empty(),
          "Replica",
          pod.label(LwsKeys.NAME).text() + "-" + pod.label(LwsKeys.GROUP_INDEX).text());
    }
    return new GroupKey(Optional.empty(), "Pod group", KueueKeys.podGroupName(pod).text());
  }
}
