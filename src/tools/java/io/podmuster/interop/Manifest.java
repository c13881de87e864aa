package io.podmuster.interop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.kube.Keys;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file in {@code src/tools/resources/interop}, with its variables. {@code $POD(n)} is a pod
 * template that asks for n GPUs, and {@code $TASK(n)} the same for a Job.
 */
final class Manifest {
  /** The pod label that holds the workload's name. */
  static final String OWNER = "example.com/workload";

  private static final Pattern VARIABLE = Pattern.compile("\\$([A-Z_]+)");
  private static final Pattern TEMPLATE = Pattern.compile("\\$(POD|TASK)\\((\\d+)\\)");

  private final String text;
  private final Map<String, String> variables = new HashMap<>();

  Manifest(String file, String name) {
    text = Scratch.read(Path.of("src/tools/resources/interop", file + ".yaml"));
    set("NAME", name);
    set("LEVEL", "workload");
    // A node holds one unit, and four units still add up to the lane's 24 GPUs. So it is the gang
    // that keeps a fourth out, and not a scheduler's sum.
    set("UNIT", 6);
    set("UNITS", Lane.NODES);
    set("VERSION", 1);
    set("CONTAINER", "node");
    set("SUSPEND", false);
    set("RETRIES", 6);
    set("RESTARTS", 0);
    set("RESTART_POLICY", "OnFailure");
    set("STARTUP", "LeaderCreated");
    set("LABELS", "{}");
    set("POD_ANNOTATIONS", "{}");
    set("PRIORITY", "");
    set("POD_SPEC", "{}");
  }

  void set(String variable, Object value) {
    variables.put(variable, value.toString());
  }

  String get(String variable) {
    return variables.get(variable);
  }

  String render(Lane lane) {
    String filled =
        VARIABLE
            .matcher(text)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        variables.getOrDefault(found.group(1), found.group())));
    return TEMPLATE
        .matcher(filled)
        .replaceAll(
            found ->
                template(lane, found.group(1).equals("TASK"), Integer.parseInt(found.group(2))));
  }

  private String template(Lane lane, boolean isTask, int gpus) {
    ObjectNode template =
        Fixtures.tree(
            """
            metadata: {labels: {%s: %s}, annotations: %s}
            spec:
              schedulerName: %s
              nodeSelector: {pool: %s}
              containers: [{name: %s, image: 'example.com/app:%s', resources: {requests: {cpu: 100m}}}]
            """
                .formatted(
                    OWNER,
                    get("NAME"),
                    get("POD_ANNOTATIONS"),
                    GangSample.scheduler(lane.scheduler()),
                    lane.name(),
                    get("CONTAINER"),
                    get("VERSION")));
    if (!get("LEVEL").isEmpty()) {
      template.withObject("/metadata/labels").put(Keys.GANG, get("LEVEL"));
    }
    if (!get("PRIORITY").isEmpty()) {
      template.withObject("/spec").put("priorityClassName", get("PRIORITY"));
    }
    template.withObject("/spec").setAll(Fixtures.tree(get("POD_SPEC")));
    if (isTask) {
      template.withObject("/spec").put("restartPolicy", "Never");
    }
    if (gpus > 0) {
      template
          .withObject("/spec/containers/0/resources/limits")
          .put(lane.gpu(), Integer.toString(gpus));
    }
    return template.toString();
  }
}
