package io.podmuster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The shipped manifests. */
public final class Chart {
  public static final String NAMESPACE = "podmuster-system";

  private static final Map<String, String> RENDERED = new ConcurrentHashMap<>();

  private Chart() {}

  /** What Helm installs with these values. */
  public static List<JsonNode> render(String values) {
    return objects(RENDERED.computeIfAbsent(values, missing -> template(missing).succeeded()));
  }

  public static Command template(String values) {
    return Command.run(
        List.of(
            Command.tool("helm"),
            "template",
            "podmuster",
            "kubernetes/chart",
            "--namespace",
            NAMESPACE,
            "--values",
            "-"),
        Map.of(),
        values);
  }

  /** What {@code kubectl apply -k} installs from a folder. */
  public static List<JsonNode> kustomize(String folder) {
    return objects(Command.run(Command.tool("kubectl"), "kustomize", folder).succeeded());
  }

  private static List<JsonNode> objects(String yaml) {
    return Fixtures.documents(yaml).stream().map(Field::node).toList();
  }
}
