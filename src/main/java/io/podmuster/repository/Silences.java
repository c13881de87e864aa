package io.podmuster.repository;

import io.podmuster.manifest.Document;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.rules.Exemption;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The comments by which an object's author waives one rule on it, in files alone. */
public final class Silences {
  private static final Pattern COMMENT =
      Pattern.compile(
          "(?m)(#(?<!\\S#)[ \\t]*podmuster:[ \\t]*ignore\\b[ \\t]*([\\w.*-]*)[ \\t:-]*(.*))$");

  /** A comment may follow this on its line, within the scalar's span. */
  private static final Pattern BLOCK_HEADER =
      Pattern.compile("(?:[&!]\\S*+\\s++){0,2}[|>][-+0-9]{0,2}[ \\t]++");

  private Silences() {}

  /** A comment that lacks its reason or names no rule is a problem, and waives nothing. */
  public static Judgement apply(
      Judgement judgement,
      Document document,
      Predicate<String> isRule,
      Consumer<InputProblem> problems) {
    Map<String, String> reasons = new HashMap<>();
    Location extent = document.extent();
    for (MatchResult comment : commentsIn(document, extent)) {
      Location at = new Location(extent.source(), comment.start(1), comment.end(1));
      if (!isRule.test(comment.group(2))) {
        problems.accept(
            new InputProblem(
                at,
                "\"%s\" is no rule, so this comment silences nothing. See: podmuster rules"
                    .formatted(comment.group(2)),
                false));
      } else if (comment.group(3).isBlank()) {
        problems.accept(
            new InputProblem(
                at,
                "This comment gives no reason, so it silences nothing. Write one after the rule.",
                false));
      } else {
        reasons.put(comment.group(2), comment.group(3).strip());
      }
    }
    List<Finding> findings = new ArrayList<>();
    List<Exemption> exemptions = new ArrayList<>(judgement.exemptions());
    for (Finding finding : judgement.findings()) {
      String reason = reasons.get(finding.rule());
      if (reason == null) {
        findings.add(finding);
      } else {
        exemptions.add(new Exemption(finding, reason));
      }
    }
    return new Judgement(findings, exemptions);
  }

  /** The same words inside a value, such as a script, are no comment. */
  private static List<MatchResult> commentsIn(Document document, Location extent) {
    String text = extent.source().text();
    Matcher comment = COMMENT.matcher(text).region(extent.start(), extent.end());
    if (!comment.find()) {
      return List.of();
    }
    NavigableMap<Integer, Integer> scalars = document.scalarSpans();
    List<MatchResult> comments = new ArrayList<>();
    do {
      Map.Entry<Integer, Integer> scalar = scalars.floorEntry(comment.start());
      if (scalar == null
          || scalar.getValue() <= comment.start()
          || BLOCK_HEADER.matcher(text).region(scalar.getKey(), comment.start()).matches()) {
        comments.add(comment.toMatchResult());
      } else {
        comment.region(Math.min(scalar.getValue(), extent.end()), extent.end());
      }
    } while (comment.find());
    return comments;
  }
}
