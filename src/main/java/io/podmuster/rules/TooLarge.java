package io.podmuster.rules;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Extent;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Work;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.settings.Severity;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The finding for an object that passes one of Podmuster's limits. It is no rule of the catalogue,
 * since it stands in for the rules that could not run.
 */
public final class TooLarge {
  public static final String ID = "limit.too-large";

  /**
   * etcd stores objects of up to 1.5 MiB, and manifests spend 20 bytes or more on a value. Without
   * a cap, 8 MiB of "{}," would fill 200 MB of heap.
   */
  public static final int MAX_VALUES = 200_000;

  public static final String TOO_MANY_VALUES = "it holds more than " + MAX_VALUES + " JSON values";
  public static final String TOO_DEEP = "it nests more than " + Extent.MAX_DEPTH + " levels deep";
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

  /** The limit on values or depth at which admission would stop reading this object. */
  public static Optional<Function<Severity, Finding>> asReview(Field object) {
    JsonNode root = object.node();
    Extent whole = Extent.of(root);
    long unread =
        Extent.of(root.at("/metadata/managedFields")).values()
            + (Kinds.POD.describes(object) ? Extent.of(root.path("status")).values() : 0);
    // A review holds its object at the third level.
    if (whole.depth() + 2 > Extent.MAX_DEPTH) {
      return Optional.of(severity -> toJudge(severity, FieldPath.ROOT, TOO_DEEP));
    }
    return whole.values() - unread > MAX_VALUES
        ? Optional.of(severity -> toJudge(severity, widest(object).path(), TOO_MANY_VALUES))
        : Optional.empty();
  }

  /** The list or map with the most entries, which is the likeliest cause. */
  public static Field widest(Field object) {
    return Work.uncounted(() -> widestIn(object, Extent.MAX_DEPTH));
  }

  private static Field widestIn(Field value, int levelsLeft) {
    if (levelsLeft == 0 || value.node().isEmpty()) {
      return value;
    }
    Field widest = value;
    for (Field item : value.items()) {
      widest = wider(widest, widestIn(item, levelsLeft - 1));
    }
    for (Map.Entry<String, JsonNode> member : value.node().properties()) {
      widest = wider(widest, widestIn(value.get(member.getKey()), levelsLeft - 1));
    }
    return widest;
  }

  private static Field wider(Field one, Field other) {
    return other.node().size() > one.node().size() ? other : one;
  }
}
