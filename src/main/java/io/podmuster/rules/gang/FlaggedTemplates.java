package io.podmuster.rules.gang;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Origins;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.settings.GangFlagSettings;
import io.podmuster.settings.Settings;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;

/**
 * Shows the rules a workload's templates as an operator's gang flag will leave them: on the
 * operator's scheduler, and at the level "existing" where the operator makes the group.
 */
public final class FlaggedTemplates {
  private static final String YUNIKORN_QUEUE = "yunikorn.apache.org/queue";

  private final GangFlag flag;
  private final Settings settings;
  private final boolean labelled;

  private FlaggedTemplates(GangFlag flag, Settings settings) {
    this.flag = flag;
    this.settings = settings;
    this.labelled =
        Lists.any(flag.workload().members(), set -> Level.of(set.template()).isPresent());
  }

  /** The same workload unless the settings declare its operator's flag. */
  public static Workload apply(Workload workload, Settings settings) {
    return GangFlag.of(workload, settings)
        .filter(GangFlag::isDeclared)
        .map(flag -> new FlaggedTemplates(flag, settings))
        .map(
            templates ->
                new Workload(
                    workload.kind(),
                    workload.object(),
                    workload.namespace(),
                    workload.shape(),
                    workload.body(),
                    Lists.map(workload.podSets(), templates::rewrite)))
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
    ObjectNode annotations = entries(copy, template, "annotations", origins);
    flag.scheduler(template).ifPresent(name -> spec.put("schedulerName", name));
    Field queue = flag.workload().object().label(YUNIKORN_QUEUE);
    if (flag.value().equals(GangFlagSettings.YUNIKORN) && queue.isPresent()) {
      labels.set(YUNIKORN_QUEUE, queue.node());
      origins.put(labels, YUNIKORN_QUEUE, queue.path());
    }
    if (set.member() && flag.takesOver(template, settings)) {
      // The operator writes its own group's name over the template's.
      switch (flag.group().orElseThrow()) {
        case VOLCANO -> annotations.remove(GroupLink.VOLCANO_ANNOTATION);
        case COSCHEDULING -> labels.remove(GroupLink.COSCHEDULING_LABEL);
        case NATIVE -> spec.remove("schedulingGroup");
        default -> {}
      }
      if (labelled && (template.label(Keys.GANG).isAbsent() || Level.of(template).isPresent())) {
        labels.put(Keys.GANG, Level.EXISTING.toString());
      }
    }
    return new PodSet(
        set.role(),
        set.source(),
        Field.computed(copy, template.path(), origins),
        set.count(),
        set.replicas(),
        set.order(),
        set.job(),
        set.member());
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
