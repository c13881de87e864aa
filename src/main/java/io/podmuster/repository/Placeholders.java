package io.podmuster.repository;

import io.podmuster.json.Field;
import io.podmuster.manifest.Document;
import io.podmuster.manifest.Documents;
import io.podmuster.manifest.InputProblem;
import io.podmuster.manifest.Location;
import io.podmuster.manifest.SourceText;
import io.podmuster.rules.Finding;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what envsubst, Helm, sed or a person is meant to replace before a file is applied. */
public final class Placeholders {
  private static final Pattern ANY =
      Pattern.compile(
          "\\$[{(]?[A-Za-z_]|\\{\\{|\\{%|%\\{|<[A-Za-z][^<>\\n]{0,80}>|\\{[A-Za-z_][\\w.]{0,80}}|__[A-Z][A-Z0-9_]{0,80}__|([%@])[A-Z][A-Z0-9_]{1,80}\\1");

  /** Each form of {@link #ANY} begins with one of these. */
  private static final String FIRST_CHARACTERS = "${%<_@";

  /**
   * As sed scripts and tutorials have them. A real name may look the same, so it counts only where
   * it is refused.
   */
  private static final Pattern CAPITALS =
      Pattern.compile(
          "(^|[-/.:\"'])[A-Z][A-Z0-9]{0,40}_[A-Z]{2}|(?i:your[-_ ]|replace[-_ ]?(me|with)|change[-_ ]?me)");

  /** One word in capitals is as often a slip, such as a policy of NEVER. */
  private static final Pattern CAPITAL_WORD = Pattern.compile("\\W?[A-Z]{4,40}\\W?");

  private static final String WHOLE =
      "\\{\\{[^\\n]{0,300}?}}|\\$\\{[^\\n}]{1,200}}|\\$[A-Z_]{2,80}|\\{[A-Za-z_][\\w.]{0,80}}|<[A-Za-z%][^<>\\n]{0,200}>|([%@])[A-Z][A-Z0-9_]{1,80}\\1";
  private static final Pattern INLINE = Pattern.compile(WHOLE);
  private static final Pattern ALONE_ON_A_LINE =
      Pattern.compile("(?m)^ {0,200}(?:" + WHOLE + ") {0,200}$");

  /**
   * A branch or loop, after which no text need be YAML. In an embedded template it is indented, and
   * parses.
   */
  private static final Pattern CONTROL =
      Pattern.compile(
          "(?m)^( {0,200})(\\{\\{-? ?(if|else|range|with|end|define|include|\\$|/\\*)|\\{%|%\\{|<%)");

  private static final Set<String> MAPS_OF_NAMES =
      Set.of(
          "labels",
          "matchLabels",
          "nodeSelector",
          "nodeLabels",
          "limits",
          "requests",
          "hard",
          "selector");
  private static final Pattern NAME_OR_NUMBER =
      Pattern.compile(
          "name|namespace|kind|apiVersion|.*(Name|Queue|Port|Replicas|Seconds|Limit|Quota|Nodes|Size|Count)|queue|port|replicas|size|parallelism|completions|count|minMember|minAvailable|numOfHosts");

  /** Free text, which programs in the container read. */
  private static final Set<String> TEXT =
      Set.of(
          "command",
          "args",
          "env",
          "annotations",
          "data",
          "stringData",
          "rayStartParams",
          "volumeAttributes",
          "parameters",
          "status");

  private static final int REACH = 200;

  private Placeholders() {}

  /** The first one that stands where a name or a number belongs. */
  static Optional<Location> in(Document document) {
    return find(document.root(), "", false).map(field -> document.locate(field.path()));
  }

  static boolean isIn(String text) {
    // The pattern is tried at each character, and nearly every text has none that could begin it.
    for (int i = 0; i < text.length(); i++) {
      if (FIRST_CHARACTERS.indexOf(text.charAt(i)) >= 0) {
        return ANY.matcher(text).find(i);
      }
    }
    return false;
  }

  private static Optional<Field> find(Field value, String key, boolean inMapOfNames) {
    if (value.node().isTextual()) {
      return Optional.of(value)
          .filter(
              each ->
                  isIn(each.text())
                      && each.text().indexOf('\n') < 0
                      && (inMapOfNames || NAME_OR_NUMBER.matcher(key).matches()));
    }
    for (Field item : value.items()) {
      Optional<Field> found = find(item, key, false);
      if (found.isPresent()) {
        return found;
      }
    }
    for (Map.Entry<String, Field> member : value.entries().entrySet()) {
      Optional<Field> found =
          isIn(member.getKey())
              ? Optional.of(member.getValue())
              : TEXT.contains(member.getKey())
                  ? Optional.empty()
                  : find(member.getValue(), member.getKey(), MAPS_OF_NAMES.contains(key));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /**
   * Whether it is placeholders that keep a text from being parsed: it has a template's branches, or
   * parses once they are filled in.
   */
  static boolean explain(InputProblem problem) {
    SourceText source = problem.at().source();
    Matcher control = CONTROL.matcher(source.text());
    while (control.find()) {
      if (control.group(1).isEmpty()
          || Math.abs(
                  new Location(source, control.start(), control.end()).line() - problem.at().line())
              <= 1) {
        return true;
      }
    }
    String filled =
        INLINE.matcher(ALONE_ON_A_LINE.matcher(source.text()).replaceAll("")).replaceAll("0");
    return !filled.equals(source.text())
        && parses(SourceText.of(source.name(), filled))
        && !parses(source);
  }

  private static boolean parses(SourceText source) {
    Documents documents = Documents.parse(source);
    return documents.unreadable().isEmpty()
        && documents.readable().stream()
            .flatMap(each -> each.problems().stream())
            .noneMatch(InputProblem::fatal);
  }

  /** Whether a denial is about a placeholder, in whatever field. */
  public static boolean explain(Finding finding, Document document, InputFile.Origin origin) {
    Location at = document.locate(finding.field());
    boolean ofText =
        finding.field().segments().stream()
            .anyMatch(step -> step.equals("command") || step.equals("args"));
    // Unquoted, {NAME} reads as a mapping.
    String written =
        at.onwards(REACH).matches("\\w+: \\{\\w+}\\s*") ? at.onwards(REACH) : at.text();
    boolean ofNameOrNumber =
        finding.rule().equals("template.wrong-type")
            || finding.field().toString().matches(".*(metadata\\.name(space)?|[a-z]Name)");
    boolean inCapitals =
        CAPITALS.matcher(written).find()
            || (ofNameOrNumber && CAPITAL_WORD.matcher(written).matches());
    return finding.denies()
        && !ofText
        && (isIn(written) || (origin == InputFile.Origin.WALKED && inCapitals));
  }
}
