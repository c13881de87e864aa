package io.podmuster.schedulers.kubernetes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.Reason;
import io.podmuster.gate.plan.StoredFormat;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.model.Gang;
import io.podmuster.model.Gangs;
import io.podmuster.model.GroupNames;
import io.podmuster.model.Level;
import io.podmuster.model.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Compiles the {@code scheduling.k8s.io} Workload of the object that runs the pods. That object
 * owns it, so a CronJob's go with its Jobs. Templates can be neither added nor removed later.
 */
final class NativeWorkloads {
  private static final Kind KIND = Native.WORKLOAD;
  private static final int MOST_TEMPLATES = 8;

  private NativeWorkloads() {}

  /** The plan's Workload; absent if there is none that a new group may refer to. */
  static Field stored(GroupPlan plan, ClusterView cluster) {
    Field runner = runner(plan);
    return runner.isAbsent()
        ? Field.ABSENT
        : lookUp(runner, cluster)
            .found()
            .filter(StoredFormat::isPodmusters)
            .filter(workload -> !Meta.isTerminating(workload))
            .filter(workload -> Meta.controller(workload).get("uid").is(Meta.uid(runner)))
            .orElse(Field.ABSENT);
  }

  static List<Action> create(GroupPlan plan, ClusterView cluster) {
    Field runner = runner(plan);
    Map<String, Gang> gangs = gangs(plan);
    if (gangs.isEmpty()) {
      return List.of();
    }
    Lookup lookup = lookUp(runner, cluster);
    if (lookup instanceof Lookup.Unknown unknown
        && cluster.serves(KIND) == ClusterView.Served.UNKNOWN) {
      return List.of(new Action.Notice(List.of(runner), Reason.API_UNAVAILABLE, unknown.why()));
    }
    if (!lookup.isAbsent()) {
      return List.of();
    }
    String version = cluster.servedVersion(KIND).orElse(KIND.versions().get(0));
    ObjectNode workload =
        StoredFormat.blank(KIND, version, Meta.namespace(runner), name(runner), runner);
    ObjectNode spec = workload.putObject("spec");
    // Kubernetes' Job controller takes a Workload that refers to a Job for its own.
    if (!Kinds.JOB.describes(runner)) {
      spec.putObject("controllerRef")
          .put("apiGroup", Kind.groupOf(runner.get("apiVersion").text()))
          .put("kind", runner.get("kind").text())
          .put("name", Meta.name(runner));
    }
    ArrayNode templates = spec.putArray("podGroupTemplates");
    gangs.forEach(
        (name, gang) -> {
          Field pod = gang.parts().get(0).podSet().spec();
          withGang(
              templates.addObject().put("name", name),
              minimum(gang, plan),
              pod.get("priorityClassName").text());
        });
    return List.of(new Action.Create(KIND, workload));
  }

  static List<Action> resize(GroupPlan plan, ClusterView cluster) {
    Field workload = stored(plan, cluster);
    Map<String, Gang> gangs = workload.isPresent() ? gangs(plan) : Map.of();
    ArrayNode templates = Json.array();
    boolean changed = false;
    for (Field template : workload.get("spec", "podGroupTemplates").items()) {
      Gang gang = gangs.get(template.get("name").text());
      long stored = template.get("schedulingPolicy", "gang", "minCount").numberOr(0);
      if (gang != null && stored > 0 && stored != minimum(gang, plan)) {
        templates.add(withGang(template.node().deepCopy(), minimum(gang, plan), ""));
        changed = true;
      } else {
        templates.add(template.node());
      }
    }
    if (!changed) {
      return List.of();
    }
    ObjectNode patch = StoredFormat.patchOf(workload);
    patch.putObject("spec").set("podGroupTemplates", templates);
    return List.of(new Action.Patch(KIND, workload, patch));
  }

  /** A group of one role has that role's template; one of several roles, its level's. */
  static String templateName(Gang gang, Level level) {
    String role = gang.role();
    if (role.isEmpty()) {
      return level.toString();
    }
    return Names.isDnsLabel(role) ? role : GroupNames.derive(List.of(role), List.of(role));
  }

  /** Sets what a template and a PodGroup's spec have in common. */
  static ObjectNode withGang(ObjectNode spec, long minimum, String priorityClass) {
    spec.putObject("schedulingPolicy").putObject("gang").put("minCount", minimum);
    return priorityClass.isEmpty() ? spec : spec.put("priorityClassName", priorityClass);
  }

  private static long minimum(Gang gang, GroupPlan plan) {
    return plan.quorum().isPresent() ? plan.need().minimum() : gang.minimum();
  }

  private static Map<String, Gang> gangs(GroupPlan plan) {
    Map<String, Gang> gangs = new LinkedHashMap<>();
    Workload workload = plan.workload();
    for (Level level : Level.values()) {
      for (Gang gang : workload == null ? List.<Gang>of() : Gangs.at(level, workload)) {
        if (gangs.size() < MOST_TEMPLATES) {
          gangs.putIfAbsent(templateName(gang, level), gang);
        }
      }
    }
    return gangs;
  }

  private static Field runner(GroupPlan plan) {
    return plan.reference().owners().runner();
  }

  private static Lookup lookUp(Field runner, ClusterView cluster) {
    return cluster.get(KIND, Meta.namespace(runner), name(runner));
  }

  private static String name(Field runner) {
    return GroupNames.derive(List.of(Meta.name(runner)), List.of(Meta.uid(runner)));
  }
}
