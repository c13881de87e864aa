package io.podmuster.judge;

import io.podmuster.model.GangFlag;
import io.podmuster.rules.Finding;
import io.podmuster.settings.GangFlagSettings;
import io.podmuster.settings.Severity;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** While an operator's gang flag is not declared, what the flag would undo is only a warning. */
final class FlagDoubts {
  private FlagDoubts() {}

  /**
   * @param judge gives the findings on the same object under other flags
   */
  static Set<Finding> soften(
      Set<Finding> findings, GangFlag flag, Function<GangFlagSettings, Set<Finding>> judge) {
    if (flag.isDeclared() || findings.stream().noneMatch(FlagDoubts::isAboutGang)) {
      return findings;
    }
    List<Set<List<Object>>> supposed =
        flag.option().suppositions().stream()
            .map(judge)
            .map(found -> found.stream().map(FlagDoubts::fault).collect(Collectors.toSet()))
            .toList();
    return findings.stream()
        .map(
            finding ->
                !isAboutGang(finding)
                        || supposed.stream().allMatch(faults -> faults.contains(fault(finding)))
                    ? finding
                    : doubted(finding, flag))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The queue rules are left as they are, or a guess would open a way round queue.required. */
  private static boolean isAboutGang(Finding finding) {
    return finding.rule().startsWith("gang.");
  }

  private static List<Object> fault(Finding finding) {
    return List.of(finding.rule(), finding.severity(), finding.field());
  }

  private static Finding doubted(Finding finding, GangFlag flag) {
    return new Finding(
        finding.rule(),
        finding.severity().atMost(Severity.WARN),
        finding.field(),
        "%s That may not hold if %s runs with %s."
            .formatted(finding.message(), flag.option().operator(), flag.option().name()),
        "%s An administrator can declare the flag in the setting %s."
            .formatted(finding.fix(), flag.option().setting()));
  }
}
