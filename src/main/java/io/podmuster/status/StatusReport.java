package io.podmuster.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import io.podmuster.text.Plural;
import io.podmuster.text.Printable;
import io.podmuster.why.StuckGang;
import io.podmuster.why.Survey;
import io.podmuster.why.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What {@code podmuster status} prints.
 *
 * @param workloads the worst first
 * @param unread why each resource could not be read
 */
public record StatusReport(List<StuckWorkload> workloads, Map<String, String> unread, Instant now) {
  /** An empty namespace means all of them. The context's view must list those at once. */
  public static StatusReport of(
      Context context, String namespace, Instant now, Supplier<Map<String, String>> unread) {
    Survey survey = Survey.of(context, now, unread);
    Registry registry = context.registry();
    Map<String, List<Field>> byNamespace = new TreeMap<>();
    for (Kind kind : registry.judged()) {
      boolean mayWait =
          registry.definitionOf(kind).purpose() == WorkloadKind.Purpose.RUNS_PODS
              && !kind.equals(Kinds.POD);
      if (registry.definitionOf(kind).purpose() != WorkloadKind.Purpose.RUNTIME) {
        for (Field object : context.cluster().list(kind, namespace).orElse(List.of())) {
          List<Field> own =
              byNamespace.computeIfAbsent(Meta.namespace(object), unused -> new ArrayList<>());
          if (mayWait) {
            own.add(object);
          }
        }
      }
    }
    List<StuckWorkload> stuck = new ArrayList<>();
    byNamespace.forEach(
        (each, objects) ->
            stuck.addAll(Census.take(survey, each, objects.stream(), explained -> true).stuck()));
    stuck.sort(StuckWorkload.WORST_FIRST);
    return new StatusReport(stuck, unread.get(), now);
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    json.putArray("workloads").addAll(Lists.map(workloads, StuckWorkload::toJson));
    ObjectNode summary =
        json.putObject("summary")
            .put("waiting", gangs(StuckGang.State.WAITING))
            .put("broken", gangs(StuckGang.State.BROKEN));
    summary.set("idle", StuckGang.asNumbers(sum(StuckWorkload::idle)));
    summary.set("reserved", StuckGang.asNumbers(sum(StuckWorkload::reserved)));
    ObjectNode failures = json.putObject("unread");
    unread.forEach((resource, why) -> failures.put(resource, Printable.flattened(why)));
    return json;
  }

  /** A table with each workload's conclusion below its row, and a summary. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    if (!workloads.isEmpty()) {
      List<List<String>> rows =
          Lists.concat(
              List.of(
                  List.of(
                      "NAMESPACE",
                      "WORKLOAD",
                      "STATE",
                      "GANGS",
                      "PLACED",
                      "FOR",
                      "IDLE",
                      "RESERVED",
                      "CAUSE")),
              Lists.map(workloads, this::row));
      String format =
          IntStream.range(0, rows.get(0).size())
              .mapToObj(
                  column ->
                      "%-"
                          + rows.stream()
                              .mapToInt(row -> row.get(column).length())
                              .max()
                              .orElseThrow()
                          + "s")
              .collect(Collectors.joining("  "));
      for (int i = 0; i < rows.size(); i++) {
        lines.add(String.format(format, rows.get(i).toArray()).stripTrailing());
        if (i > 0) {
          lines.add("  " + workloads.get(i - 1).conclusion());
        }
      }
      lines.add("");
    }
    unread.forEach((resource, why) -> lines.add("Could not read " + resource + ": " + why));
    lines.add(summary());
    return Lists.map(lines, Printable::flattened);
  }

  private List<String> row(StuckWorkload workload) {
    Field object = workload.object();
    return List.of(
        Meta.namespace(object),
        object.get("kind").text().toLowerCase(Locale.ROOT) + "/" + Meta.name(object),
        workload.state().toString(),
        Integer.toString(workload.gangs().size()),
        Lists.sum(workload.gangs(), StuckGang::placed)
            + "/"
            + Lists.sum(workload.gangs(), gang -> Math.max(gang.minimum(), gang.members())),
        Times.age(Duration.between(workload.since(), now)),
        StuckWorkload.total(workload.idle()).stripTrailingZeros().toPlainString(),
        StuckWorkload.total(workload.reserved()).stripTrailingZeros().toPlainString(),
        workload.cause().toString());
  }

  private String summary() {
    if (workloads.isEmpty()) {
      return "No gang is waiting or broken"
          + (unread.isEmpty() ? "." : ", as far as could be read.");
    }
    Resources idle = sum(StuckWorkload::idle);
    Resources reserved = sum(StuckWorkload::reserved);
    return "%s broken and %d waiting.%s%s"
        .formatted(
            Plural.of(gangs(StuckGang.State.BROKEN), "gang"),
            gangs(StuckGang.State.WAITING),
            idle.isEmpty() ? "" : " Held idle: " + StuckWorkload.amounts(idle) + ".",
            reserved.isEmpty() ? "" : " Reserved: " + StuckWorkload.amounts(reserved) + ".");
  }

  private long gangs(StuckGang.State state) {
    return workloads.stream()
        .flatMap(workload -> workload.gangs().stream())
        .filter(gang -> gang.state() == state)
        .count();
  }

  private Resources sum(Function<StuckWorkload, Resources> accelerators) {
    return workloads.stream().map(accelerators).reduce(Resources.NONE, Resources::plus);
  }
}
