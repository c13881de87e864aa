package io.podmuster.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.why.CauseCode;
import io.podmuster.why.Diagnosis;
import io.podmuster.why.StuckGang;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A top workload with gangs that wait or are broken.
 *
 * @param object the workload, or a pod or the PodGroup of a gang that has none
 * @param conclusion the last sentence of {@code podmuster why}
 */
public record StuckWorkload(
    Field object,
    String verdict,
    boolean never,
    CauseCode cause,
    String conclusion,
    List<StuckGang> gangs) {
  /** What keeps most from others comes first, then what will not mend itself, then the oldest. */
  public static final Comparator<StuckWorkload> WORST_FIRST =
      Comparator.comparing((StuckWorkload each) -> total(each.idle()).negate())
          .thenComparing(each -> total(each.reserved()).negate())
          .thenComparing(StuckWorkload::state)
          .thenComparing(each -> !each.never())
          .thenComparing(StuckWorkload::since)
          .thenComparing(each -> Meta.namespace(each.object()))
          .thenComparing(each -> Meta.name(each.object()));

  static Optional<StuckWorkload> of(Field object, Diagnosis diagnosis) {
    List<StuckGang> gangs = diagnosis.stuckGangs();
    return gangs.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new StuckWorkload(
                identity(object),
                diagnosis.verdict(),
                diagnosis.never(),
                diagnosis.cause(),
                diagnosis.conclusion(),
                gangs));
  }

  /** A list of thousands must not keep each whole object. */
  private static Field identity(Field object) {
    ObjectNode kept =
        Json.object()
            .put("apiVersion", object.get("apiVersion").text())
            .put("kind", object.get("kind").text());
    kept.putObject("metadata")
        .put("namespace", Meta.namespace(object))
        .put("name", Meta.name(object))
        .put("uid", Meta.uid(object));
    return Field.of(kept);
  }

  public StuckGang.State state() {
    return Collections.min(Lists.map(gangs, StuckGang::state));
  }

  public Instant since() {
    return Collections.min(Lists.map(gangs, StuckGang::since));
  }

  public Resources idle() {
    return gangs.stream().map(StuckGang::idle).reduce(Resources.NONE, Resources::plus);
  }

  public Resources reserved() {
    return gangs.stream().map(StuckGang::reserved).reduce(Resources.NONE, Resources::plus);
  }

  static BigDecimal total(Resources accelerators) {
    return accelerators.amounts().values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** "holds 8 nvidia.com/gpu idle and reserves 8 nvidia.com/gpu"; empty if it does neither. */
  public static String holdings(Resources idle, Resources reserved) {
    return Stream.of(
            idle.isEmpty() ? "" : "holds " + amounts(idle) + " idle",
            reserved.isEmpty() ? "" : "reserves " + amounts(reserved))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(" and "));
  }

  static String amounts(Resources accelerators) {
    return accelerators.amounts().entrySet().stream()
        .map(each -> Quantity.format(each.getKey(), each.getValue()) + " " + each.getKey())
        .collect(Collectors.joining(", "));
  }

  ObjectNode toJson() {
    ObjectNode json =
        Diagnosis.identityOf(object)
            .put("state", state().toString())
            .put("verdict", verdict)
            .put("never", never)
            .put("cause", cause.toString())
            .put("conclusion", conclusion)
            .put("since", since().toString());
    json.set("idle", StuckGang.asNumbers(idle()));
    json.set("reserved", StuckGang.asNumbers(reserved()));
    json.putArray("gangs").addAll(Lists.map(gangs, StuckGang::toJson));
    return json;
  }
}
