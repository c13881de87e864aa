package io.podmuster.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What happened in one phase. */
final class Tally {
  static final String HEADING =
      "| Phase | Seconds | Pods | Longest wait, s | Stranded | Released early | Duplicate or leaked groups | Failed admissions |\n|---|--:|--:|--:|--:|--:|--:|--:|";

  final List<String> stranded = new ArrayList<>();
  final List<String> early = new ArrayList<>();
  final List<String> badGroups = new ArrayList<>();
  int pods;
  int overtaken;
  long longestWaitNanos;
  long failedAdmissions;

  String row(String phase, Duration length) {
    return String.format(
        Locale.ROOT,
        "| %s | %d | %d | %.1f | %d | %d | %d | %d |",
        phase,
        length.toSeconds(),
        pods,
        longestWaitNanos / 1e9,
        stranded.size(),
        early.size(),
        badGroups.size(),
        failedAdmissions);
  }

  List<String> violations(boolean admissionsMayFail) {
    List<String> all = new ArrayList<>();
    stranded.forEach(pod -> all.add(pod + " is stranded"));
    all.addAll(early);
    all.addAll(badGroups);
    if (failedAdmissions > 0 && !admissionsMayFail) {
      all.add(failedAdmissions + " admissions failed");
    }
    return all;
  }
}
