package io.podmuster.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.Ranks;
import io.podmuster.report.JsonFormat;
import io.podmuster.report.SeverityLabel;
import io.podmuster.text.Plural;
import io.podmuster.text.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** How {@code podmuster plan} prints. */
public enum PlanFormat {
  TEXT {
    @Override
    public void write(List<WorkloadPlan> plans, PrintWriter out) {
      for (WorkloadPlan plan : plans) {
        lines(plan).forEach(line -> out.println(Printable.of(line)));
        out.println();
      }
      long never =
          Lists.filter(plans, plan -> plan.outlook().answer() == Outlook.Answer.NEVER).size();
      long groups = Lists.sum(plans, plan -> Lists.sum(plan.groups(), PlannedGroup::copies));
      out.println(
          "Planned %s with %s%s."
              .formatted(
                  Plural.of(plans.size(), "workload"),
                  Plural.of(groups, "group"),
                  never == 0 ? "" : "; " + never + " can never run"));
    }
  },
  JSON {
    @Override
    public void write(List<WorkloadPlan> plans, PrintWriter out) {
      ObjectNode json = Json.object();
      json.putArray("workloads").addAll(Lists.map(plans, PlanFormat::json));
      JsonFormat.print(json, out);
    }
  };

  public abstract void write(List<WorkloadPlan> plans, PrintWriter out);

  private static List<String> lines(WorkloadPlan plan) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s %s/%s: %s%s%s"
            .formatted(
                plan.kind(),
                plan.namespace(),
                plan.name(),
                Plural.of(plan.pods(), "pod"),
                plan.groups().isEmpty() ? " in no gang" : "",
                plan.kueueQueue().map(", Kueue queue "::concat).orElse("")));
    for (PlannedGroup group : plan.groups()) {
      String scheduler = group.scheduler().map(its -> " for " + its.name()).orElse("");
      lines.add(
          "  %s: %s%s, minimum %s%s"
              .formatted(
                  group
                      .level()
                      .map(
                          level ->
                              Plural.of(group.copies(), "PodGroup")
                                  + scheduler
                                  + " at level "
                                  + level)
                      .orElse(group.title() + scheduler + ", not made by Podmuster"),
                  group.copies() > 1 ? "each " : "",
                  Plural.of(group.members(), "member"),
                  group.minimum().isPresent()
                      ? Long.toString(group.minimum().getAsLong())
                      : "unknown",
                  group.queue().map(", queue "::concat).orElse("")));
      for (PlannedGroup.Role role : group.roles()) {
        lines.add(
            "    %s: %s%s%s"
                .formatted(
                    role.name(),
                    Plural.of(role.pods(), "pod"),
                    role.minimum() > 0 ? ", " + role.minimum() + " needed" : "",
                    role.ranks().map(PlanFormat::words).orElse("")));
      }
      if (!group.resources().isEmpty()) {
        lines.add(
            "    The minimum requests "
                + group.resources().amounts().entrySet().stream()
                    .map(
                        each ->
                            Quantity.format(each.getKey(), each.getValue()) + " " + each.getKey())
                    .collect(Collectors.joining(", ")));
      }
    }
    lines.add("  Fit: %s. %s".formatted(plan.outlook().answer(), plan.outlook().reason()));
    plan.findings()
        .forEach(
            finding ->
                lines.add(
                    "  %s %s at %s: %s%s"
                        .formatted(
                            SeverityLabel.of(finding),
                            finding.rule(),
                            finding.field(),
                            finding.message().equals(plan.outlook().reason())
                                ? ""
                                : finding.message() + " ",
                            finding.fix())));
    return lines;
  }

  private static String words(Ranks.Run run) {
    return (run.first() == run.last()
            ? ", rank " + run.first()
            : ", ranks %d to %d".formatted(run.first(), run.last()))
        + (run.period() == 0
            ? ""
            : ", and %d higher in each further replica".formatted(run.period()));
  }

  private static ObjectNode json(WorkloadPlan plan) {
    ObjectNode json =
        Json.object()
            .put("kind", plan.kind())
            .put("namespace", plan.namespace())
            .put("name", plan.name())
            .put("pods", plan.pods())
            .put("kueueQueue", plan.kueueQueue().orElse(null));
    json.putArray("groups").addAll(Lists.map(plan.groups(), PlanFormat::json));
    json.putObject("fit")
        .put("answer", plan.outlook().answer().toString())
        .put("reason", plan.outlook().reason());
    ArrayNode findings = json.putArray("findings");
    plan.findings()
        .forEach(
            finding ->
                findings
                    .addObject()
                    .put("rule", finding.rule())
                    .put("severity", finding.severity().toString())
                    .put("field", finding.field().toString())
                    .put("message", finding.message())
                    .put("fix", finding.fix()));
    return json;
  }

  private static ObjectNode json(PlannedGroup group) {
    ObjectNode json =
        Json.object()
            .put("madeByPodmuster", group.level().isPresent())
            .put("level", group.level().map(Level::toString).orElse(null))
            .put("provider", group.scheduler().map(GangScheduler::name).orElse(null))
            .put("count", group.copies())
            .put("members", group.members())
            .put(
                "minimum",
                group.minimum().isPresent() ? Long.valueOf(group.minimum().getAsLong()) : null)
            .put("queue", group.queue().orElse(null));
    json.set("resources", group.resources().toJson());
    ArrayNode roles = json.putArray("roles");
    for (PlannedGroup.Role role : group.roles()) {
      roles
          .addObject()
          .put("name", role.name())
          .put("pods", role.pods())
          .put("minimum", role.minimum())
          .set(
              "ranks",
              role.ranks()
                  .map(
                      run ->
                          Json.object()
                              .put("first", run.first())
                              .put("last", run.last())
                              .put("period", run.period()))
                  .orElse(null));
    }
    return json;
  }
}
