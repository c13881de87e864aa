package io.podmuster.rules;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Work;
import io.podmuster.kube.Lists;
import io.podmuster.settings.Severity;
import java.util.Map;

/**
 * The finding for an object that passes one of Podmuster's limits. It is no rule of the catalogue,
 * since it stands in for the rules that could not run.
 */
public final class TooLarge {
  public static final String ID = "limit.too-large";

  public static final String OVER_BUDGET = "it takes more than the budget of work for one review";

  private static final String FIX = "Shorten the field, or split the workload.";

  private TooLarge() {}

  /**
   * @param limit a clause such as "it nests more than 256 levels deep"
   */
  public static Finding toJudge(Severity severity, FieldPath at, String limit) {
    return new Finding(
        ID, severity, at, "The object is too large for Podmuster to judge: " + limit + ".", FIX);
  }

  public static Finding toJudge(Severity severity, Field object) {
    return toJudge(severity, widest(object).path(), OVER_BUDGET);
  }

  /** No policy softens this: a member without its identity cannot be mended later. */
  public static Finding toStamp(FieldPath at, String limit) {
    return new Finding(
        ID,
        Severity.DENY,
        at,
        "The pod is too large for Podmuster to give it its group: " + limit + ".",
        FIX);
  }

  /** Every rule that can deny has run, but not all the others. */
  public static Finding toWarnOf(Severity severity, Field object) {
    return new Finding(
        ID,
        severity,
        widest(object).path(),
        "Some warnings may be missing for an object this large: " + OVER_BUDGET + ".",
        FIX);
  }

  public static boolean isIn(Judgement judgement) {
    return Lists.any(judgement.findings(), finding -> finding.rule().equals(ID));
  }

  /** The list or map with the most entries, which is the likeliest cause. */
  public static Field widest(Field object) {
    return Work.uncounted(() -> widestIn(object));
  }

  private static Field widestIn(Field value) {
    Field widest = value;
    for (Field item : value.items()) {
      widest = wider(widest, item);
    }
    for (Map.Entry<String, JsonNode> member : value.node().properties()) {
      widest = wider(widest, value.get(member.getKey()));
    }
    return widest;
  }

  private static Field wider(Field widest, Field child) {
    Field candidate = child.node().isEmpty() ? child : widestIn(child);
    return candidate.node().size() > widest.node().size() ? candidate : widest;
  }
}
