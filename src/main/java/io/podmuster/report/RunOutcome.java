package io.podmuster.report;

import io.podmuster.manifest.InputProblem;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Rule;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** All that one run of {@code check} or {@code audit} found, and what it left out. */
public final class RunOutcome {
  /**
   * Rules that could not be applied in full.
   *
   * @param need the kinds that they lacked; empty if that is not the cause
   */
  record SkippedRules(List<String> rules, String need, String why) {
    String reason() {
      return need.isEmpty() ? why : "where they need " + need + " (" + why + ")";
    }

    SkippedRules plus(SkippedRules other) {
      return new SkippedRules(
          Stream.concat(rules.stream(), other.rules.stream()).distinct().sorted().toList(),
          need + ", " + other.need,
          why);
    }
  }

  /** Objects in the cluster that could not be listed. */
  record Unread(String resource, String reason) {
    String message() {
      return "Cannot read " + resource + ": " + reason;
    }
  }

  private final String version;
  private final List<Rule> rules;
  private final boolean strict;
  private final List<JudgedObject> judged = new ArrayList<>();
  private final List<InputProblem> problems = new ArrayList<>();
  private final List<Unread> unread = new ArrayList<>();
  private final SortedMap<String, Integer> skippedKinds = new TreeMap<>();
  private final SortedMap<String, Integer> skippedObjects = new TreeMap<>();
  private final List<SkippedRules> skippedRules = new ArrayList<>();
  private final SortedMap<String, Integer> consultedKinds = new TreeMap<>();
  private final SortedMap<SkippedFiles, SortedSet<String>> skippedFiles = new TreeMap<>();
  private final SortedSet<String> ambiguities = new TreeSet<>();
  private boolean expectsObjects;
  private int accepted;

  /**
   * @param version Podmuster's own
   * @param strict whether warnings fail
   */
  public RunOutcome(String version, List<Rule> rules, boolean strict) {
    this.rules = rules;
    this.version = version;
    this.strict = strict;
  }

  public void add(JudgedObject object) {
    judged.add(object);
  }

  public void add(InputProblem problem) {
    problems.add(problem);
  }

  public void addUnread(String resource, String reason) {
    unread.add(new Unread(resource, reason));
  }

  /** Counts an object of a kind that has no rules. */
  public void skipKind(String kind) {
    skippedKinds.merge(kind, 1, Integer::sum);
  }

  /** Counts an object that has no rules itself, and that the rules on others may read. */
  public void consultKind(String kind) {
    consultedKinds.merge(kind, 1, Integer::sum);
  }

  public void skipFile(SkippedFiles reason, String name) {
    skippedFiles.computeIfAbsent(reason, unused -> new TreeSet<>()).add(name);
  }

  public void addAmbiguities(Collection<String> described) {
    ambiguities.addAll(described);
  }

  /** For files. A cluster may well have no workload. */
  public void expectObjects() {
    expectsObjects = true;
  }

  boolean judgedNothing() {
    return expectsObjects && judged.isEmpty();
  }

  /** Drops the findings that the baseline holds, and counts them. */
  public void accept(Baseline baseline) {
    long before = count(Severity.DENY) + warnings();
    judged.replaceAll(
        object -> object.keeping(finding -> !baseline.take(Fingerprints.of(object, finding))));
    problems.removeIf(problem -> !problem.fatal() && baseline.take(Fingerprints.of(problem)));
    accepted = (int) (before - count(Severity.DENY) - warnings());
  }

  /** Counts what was left out for another reason, such as "finished". */
  public void skip(String reason, int count) {
    if (count > 0) {
      skippedObjects.merge(reason, count, Integer::sum);
    }
  }

  public void skipRules(Collection<String> rules, String why) {
    skipRules(rules, "", why);
  }

  /** Notes rules that asked for a kind of which nothing is known. */
  public void skipRules(Collection<String> rules, String need, String why) {
    if (!rules.isEmpty()) {
      skippedRules.add(new SkippedRules(List.copyOf(rules), need, why));
    }
  }

  /** Whether some input could not be read, so that nothing can be called a pass. */
  public boolean isIncomplete() {
    return unreadable() > 0;
  }

  public boolean fails() {
    return count(Severity.DENY) > 0 || (strict && (warnings() > 0 || judgedNothing()));
  }

  boolean fails(Finding finding) {
    return finding.denies() || (strict && finding.severity() == Severity.WARN);
  }

  boolean fails(InputProblem problem) {
    return problem.fatal() || strict;
  }

  long count(Severity severity) {
    return judged.stream()
        .flatMap(object -> object.judgement().findings().stream())
        .filter(finding -> finding.severity() == severity)
        .count();
  }

  long warnings() {
    return count(Severity.WARN) + problems.stream().filter(problem -> !problem.fatal()).count();
  }

  long unreadable() {
    return unread.size()
        + problems.stream()
            .filter(InputProblem::fatal)
            .map(problem -> problem.at().file())
            .distinct()
            .count();
  }

  long exemptions() {
    return judged.stream().mapToLong(object -> object.judgement().exemptions().size()).sum();
  }

  List<Rule> rules() {
    return rules;
  }

  String version() {
    return version;
  }

  List<JudgedObject> judged() {
    return judged;
  }

  public List<InputProblem> problems() {
    return problems;
  }

  List<Unread> unread() {
    return unread;
  }

  SortedMap<String, Integer> skippedKinds() {
    return skippedKinds;
  }

  SortedMap<String, Integer> skippedObjects() {
    return skippedObjects;
  }

  List<SkippedRules> skippedRules() {
    return skippedRules;
  }

  SortedMap<String, Integer> consultedKinds() {
    return consultedKinds;
  }

  SortedMap<SkippedFiles, SortedSet<String>> skippedFiles() {
    return skippedFiles;
  }

  SortedSet<String> ambiguities() {
    return ambiguities;
  }

  int accepted() {
    return accepted;
  }
}
