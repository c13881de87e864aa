package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class CannotResize extends MemberRule {
  CannotResize() {
    super(
        "flux.cannot-resize",
        Severity.DENY,
        "An ensemble rule grows or shrinks a MiniCluster whose bounds leave no room, or grows it by a negative number. The rule fires and nothing happens.");
  }

  /** Only doubtful: an autoscaler, a user or custom code may yet move the size the other way. */
  private static void startsAtItsBound(EnsembleMember member, Report report) {
    boolean grows = member.has("grow");
    String bound = grows ? "maxSize" : "minSize";
    if (member.size() == (grows ? member.maxSize() : member.minSize())) {
      report.addDoubtful(
          member.cluster().get(bound),
          "The MiniCluster starts at its %s of %d and its rules only %s it, so they do nothing unless something else resizes it first."
              .formatted(bound, member.size(), grows ? "grow" : "shrink"),
          "Set %s %s size, or remove the rule.".formatted(bound, grows ? "above" : "below"));
    }
  }

  @Override
  void check(EnsembleMember member, Report report) {
    if (member.cluster().isAbsent()) {
      return;
    }
    Field maxSize = member.cluster().get("maxSize");
    if (member.has("grow") && maxSize.numberOr(0) == 0) {
      report.add(
          maxSize,
          "A rule grows the MiniCluster, but without maxSize it can never pass its first size of %d."
              .formatted(member.size()),
          "Set maxSize to the most pods it may have.");
    } else if (member.resizes() && member.minSize() == member.maxSize()) {
      report.add(
          member.has("grow") ? maxSize : member.cluster().get("minSize"),
          "A rule resizes the MiniCluster, but minSize and maxSize both come to %d, so every resize is clamped away."
              .formatted(member.minSize()),
          member.has("grow")
              ? "Set maxSize above size, or remove the rule."
              : "Set minSize below size, or remove the rule.");
    } else if (member.has("grow") != member.has("shrink")) {
      startsAtItsBound(member, report);
    }
    for (Field rule : member.rules()) {
      Field value = rule.get("action", "value");
      if (rule.get("action", "name").is("grow") && value.numberOr(1) < 0) {
        report.add(
            value,
            "The resize server refuses to grow by %d.".formatted(value.numberOr(0)),
            "Use a positive value, or the action shrink.");
      }
    }
  }
}
