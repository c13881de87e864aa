package io.podmuster.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Ordinals;
import io.podmuster.kube.Pods;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Templates as their operator will complete them. The API server judges a PodTemplate as it stands,
 * and would otherwise refuse what is merely not there yet.
 */
public final class CompletedTemplates {
  private static final Pattern STEP = Pattern.compile("\\[([^\\]]*)]|([^.\\[]+)");
  private static final String PLACEHOLDER = "placeholder";

  /**
   * @param original the template as the user wrote it
   * @param template {@code metadata} and {@code spec}, to be the {@code template} of a PodTemplate
   */
  public record Completed(Field original, ObjectNode template) {
    /** The user's field for a path in the API server's answer, such as "template.spec.volumes". */
    public FieldPath locate(String reported) {
      Field field = original;
      Matcher step = STEP.matcher(reported.replaceFirst("^template\\.?", ""));
      while (step.find()) {
        String member = step.group(2);
        if (member == null) {
          OptionalLong index = Ordinals.parse(step.group(1));
          field =
              index.isPresent() && !field.node().isObject()
                  ? field.item((int) index.getAsLong())
                  : field.key(step.group(1));
        } else if (step.start() == 0 && (member.equals("labels") || member.equals("annotations"))) {
          // The API server leaves "metadata" out of these two paths.
          field = field.get("metadata", member);
        } else {
          field = field.get(member);
        }
      }
      return field.path();
    }
  }

  private CompletedTemplates() {}

  /** Each template that pods will be made from, once. */
  public static List<Completed> of(Workload workload) {
    Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    List<Completed> completed = new ArrayList<>();
    for (PodSet set : workload.podSets()) {
      if (set.spec().node().isObject()
          && set.use() == PodSet.Use.MAKES_PODS
          && seen.add(set.template().node())) {
        completed.add(new Completed(set.template(), complete(workload, set)));
      }
    }
    return completed;
  }

  private static ObjectNode complete(Workload workload, PodSet set) {
    ObjectNode template = Json.object();
    ObjectNode metadata = template.putObject("metadata");
    for (String map : List.of("labels", "annotations")) {
      Field values = set.template().get("metadata", map);
      if (values.isPresent()) {
        metadata.set(map, values.node().deepCopy());
      }
    }
    ObjectNode spec = set.spec().node().deepCopy();
    template.set("spec", spec);

    Supplies supplies = set.supplies();
    boolean runtime = workload.isRuntime();
    boolean injected = Supplies.asksForInjection(set.template());
    addVolumes(spec, template, name -> runtime || injected || supplies.volumes().contains(name));
    for (Field container : Pods.containers(Field.of(template))) {
      if (container.node() instanceof ObjectNode node
          && container.get("image").text().isEmpty()
          && (injected || (runtime && supplies.imageOverridden().test(container)))) {
        node.put("image", PLACEHOLDER);
      }
    }
    if (runtime) {
      addClaimSources(spec);
    }
    if (supplies.restart() == Supplies.Restart.REPLACED) {
      spec.put("restartPolicy", "Never");
    } else if (supplies.restart() == Supplies.Restart.ENDING_BY_DEFAULT
        && set.spec().get("restartPolicy").isAbsent()) {
      spec.put("restartPolicy", "OnFailure");
    } else if (workload.hasShape(Kinds.POD)) {
      spec.remove("ephemeralContainers");
    }
    return template;
  }

  private static void addVolumes(ObjectNode spec, ObjectNode template, Predicate<String> supplied) {
    Field volumes = Field.of(spec).get("volumes");
    if (volumes.isPresent() && !volumes.node().isArray()) {
      return;
    }
    Set<String> declared = new HashSet<>();
    volumes.items().forEach(volume -> declared.add(volume.get("name").text()));
    for (Field container : Pods.containers(Field.of(template))) {
      for (Field use : Pods.volumeUses(container)) {
        String name = use.get("name").text();
        if (!name.isEmpty() && supplied.test(name) && declared.add(name)) {
          // A claim is the one kind of volume that can be both mounted and used as a device.
          ObjectNode volume = spec.withArrayProperty("volumes").addObject().put("name", name);
          volume.putObject("persistentVolumeClaim").put("claimName", PLACEHOLDER);
        }
      }
    }
  }

  private static void addClaimSources(ObjectNode spec) {
    for (JsonNode claim : spec.path("resourceClaims")) {
      if (claim instanceof ObjectNode node
          && !claim.hasNonNull("resourceClaimName")
          && !claim.hasNonNull("resourceClaimTemplateName")) {
        node.put("resourceClaimTemplateName", PLACEHOLDER);
      }
    }
  }
}
