package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Values;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a RayClusterSpec as KubeRay does. */
record ClusterSpec(Field spec) {
  static final String V2_VARIABLE = "RAY_enable_autoscaler_v2";

  private static final Pattern VERSION =
      Pattern.compile("\\s*v?(\\d{1,9})\\.(\\d{1,9})(?:\\D.*)?", Pattern.DOTALL);

  Field head() {
    return spec.get("headGroupSpec");
  }

  List<Field> workers() {
    return spec.get("workerGroupSpecs").items();
  }

  List<Field> groups() {
    return Lists.concat(List.of(head()), workers());
  }

  boolean autoscales() {
    return spec.get("enableInTreeAutoscaling").isTrue();
  }

  Field autoscaler() {
    return spec.get("autoscalerOptions");
  }

  Field headVariable(String name) {
    return variable(rayContainer(head()), name);
  }

  boolean asksForV2ByVariable() {
    Field value = headVariable(V2_VARIABLE).get("value");
    return value.is("1") || value.is("true");
  }

  boolean asksForV2() {
    return autoscaler().get("version").is("v2") || asksForV2ByVariable();
  }

  /** Whether {@code rayVersion} states Ray 2.{@code minor} or a later release. */
  boolean statesRay2(int minor) {
    Matcher version = VERSION.matcher(spec.get("rayVersion").text());
    if (!version.matches()) {
      return false;
    }
    int major = Integer.parseInt(version.group(1));
    return major > 2 || (major == 2 && Integer.parseInt(version.group(2)) >= minor);
  }

  /** KubeRay takes a group's first container for the one that runs Ray. */
  static Field rayContainer(Field group) {
    return group.get("template", "spec", "containers").item(0);
  }

  static Field parameter(Field group, String name) {
    return group.get("rayStartParams").key(name);
  }

  static Field variable(Field container, String name) {
    return container.get("env").named(name).orElse(Field.ABSENT);
  }

  static boolean isSet(Field field) {
    return field.node().isContainerNode() ? !field.node().isEmpty() : !Values.isBlank(field);
  }
}
