package io.podmuster.rules.gang;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Origins;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Context;
import io.podmuster.model.GangFlag;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;

/**
 * Shows the rules a workload's templates as an operator's gang flag will leave them: on the
 * operator's scheduler, and at the level "existing" where the operator makes the group.
 */
public final class FlaggedTemplates {
  private final GangFlag flag;
  private final Context context;
  private final boolean labelled;

  private FlaggedTemplates(GangFlag flag, Workload workload, Context context) {
    this.flag = flag;
    this.context = context;
    this.labelled = Lists.any(workload.members(), set -> Level.of(set.template()).isPresent());
  }

  /** The same workload unless the settings declare its operator's flag. */
  public static Workload apply(Workload workload, Context context) {
    return workload
        .operatorGroups()
        .flag()
        .filter(GangFlag::isDeclared)
        .map(
            flag ->
                workload.withPodSets(
                    Lists.map(
                        workload.podSets(),
                        new FlaggedTemplates(flag, workload, context)::rewrite)))
        .orElse(workload);
  }

  private PodSet rewrite(PodSet set) {
    Field template = set.template();
    if (!(template.node().deepCopy() instanceof ObjectNode copy)
        || !(copy.path("spec") instanceof ObjectNode spec)) {
      return set;
    }
    Origins origins = new Origins();
    ObjectNode labels = entries(copy, template, "labels", origins);
    entries(copy, template, "annotations", origins);
    flag.schedulerFor(template).ifPresent(name -> spec.put("schedulerName", name));
    flag.podLabels()
        .forEach(
            (key, value) -> {
              labels.set(key, value.node());
              origins.put(labels, key, value.path());
            });
    if (set.member() && flag.takesOver(template, context)) {
      // The operator writes its own group's name over the template's.
      flag.group()
          .filter(GangScheduler::awaitsOthersGroups)
          .ifPresent(system -> system.link().remove().accept(copy));
      if (labelled && (template.label(Keys.GANG).isAbsent() || Level.of(template).isPresent())) {
        labels.put(Keys.GANG, Level.EXISTING.toString());
      }
    }
    return set.withTemplate(Field.computed(copy, template.path(), origins));
  }

  /** The copy's labels or annotations; a loose map where the template has a wrong type there. */
  private static ObjectNode entries(ObjectNode copy, Field template, String map, Origins origins) {
    Field metadata = template.get("metadata");
    Field written = metadata.get(map);
    if ((metadata.isPresent() && !metadata.node().isObject())
        || (written.isPresent() && !written.node().isObject())) {
      return Json.object();
    }
    ObjectNode entries = copy.withObjectProperty("metadata").withObjectProperty(map);
    written.entries().forEach((key, value) -> origins.put(entries, key, value.path()));
    return entries;
  }
}
