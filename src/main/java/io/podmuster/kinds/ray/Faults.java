package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Values;

/**
 * Words the findings of one rule.
 *
 * @param outcome the clause that ends each message
 */
record Faults(Report report, String outcome) {
  Faults leadingTo(String other) {
    return new Faults(report, other);
  }

  /** For a fault that KubeRay ran before this release, and that published manifests still have. */
  Faults since(String release) {
    return new Faults(report.doubtfulUnless(false), "from release " + release + " on " + outcome);
  }

  /**
   * @param fault a sentence without its full stop
   */
  void add(Field at, String fault, String fix) {
    report.add(at, fault + ", so " + outcome + ".", fix);
  }

  void addIf(boolean holds, Field at, String fault, String fix) {
    if (holds) {
      add(at, fault, fix);
    }
  }

  /** Reports a field that is set. Go reads an empty string, list or map as unset. */
  void forbid(Field at, String fault, String fix) {
    addIf(ClusterSpec.isSet(at), at, fault, fix);
  }

  void requireAtLeast(long least, Field number) {
    if (Values.isOutside(number, least, Integer.MAX_VALUE)) {
      add(
          number,
          "The value %s is below %d".formatted(number.node(), least),
          "Set it to %d or more.".formatted(least));
    }
  }

  /** Reports the variables of a container that an option sets itself. */
  void forbidVariables(Field container, String option, String... names) {
    for (String name : names) {
      forbid(
          ClusterSpec.variable(container, name),
          "The variable %s is KubeRay's to set under %s".formatted(name, option),
          "Remove the variable.");
    }
  }

  /** Reports the mounts of a container that take the name or path of one that an option adds. */
  void forbidMount(Field container, String option, String name, String path) {
    for (Field mount : container.get("volumeMounts").items()) {
      if (mount.get("name").is(name) || mount.get("mountPath").is(path)) {
        add(
            mount,
            "Under %s KubeRay itself mounts \"%s\" at %s".formatted(option, name, path),
            "Remove the mount, or give it another name and path.");
      }
    }
  }
}
