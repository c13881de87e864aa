package io.podmuster.testing;

import static io.podmuster.testing.Known.REGISTRY;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podmuster.json.Field;
import io.podmuster.judge.Judge;
import io.podmuster.judge.ObjectsView;
import io.podmuster.kube.ClusterView;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.model.Workload;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Turns YAML in a test into objects, workloads and findings. The last document is the one judged.
 */
public final class Fixtures {
  public static final String NAMESPACE = "team-a";

  private static final YAMLMapper YAML = new YAMLMapper();

  private Fixtures() {}

  public static List<Field> documents(String yaml) {
    try (var documents =
        YAML.readerFor(JsonNode.class).<JsonNode>readValues(YAML.createParser(yaml))) {
      return documents.readAll().stream().filter(JsonNode::isObject).map(Field::of).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Field object(String yaml) {
    List<Field> documents = documents(yaml);
    return documents.get(documents.size() - 1);
  }

  public static ObjectNode tree(String yaml) {
    return (ObjectNode) object(yaml).node();
  }

  public static ClusterView view(String yaml) {
    return view(yaml, REGISTRY);
  }

  private static ClusterView view(String yaml, Registry registry) {
    return new ObjectsView(registry, documents(yaml), NAMESPACE, ClusterView.BLIND);
  }

  public static Workload workload(String yaml) {
    Field object = object(yaml);
    return Known.context(Settings.DEFAULTS, view(yaml))
        .adapt(REGISTRY.kindOf(object).orElseThrow(), object, NAMESPACE)
        .get(0);
  }

  public static List<Finding> findings(String yaml) {
    return findings(yaml, "");
  }

  public static List<Finding> findings(String yaml, String settings) {
    Field object = object(yaml);
    Context context = context(yaml, settings);
    return new Judge(context)
        .judge(context.registry().kindOf(object).orElseThrow(), object, NAMESPACE)
        .findings();
  }

  public static List<Finding> findingsOfUpdate(String before, String after, String settings) {
    Field object = object(after);
    Context context = context(after, settings);
    return new Judge(context)
        .judgeUpdate(
            context.registry().kindOf(object).orElseThrow(), object, object(before), NAMESPACE)
        .findings();
  }

  /** Each finding as "deny dra.dangling-claim at spec.field". */
  public static List<String> verdicts(List<Finding> findings) {
    return findings.stream()
        .map(finding -> finding.severity() + " " + finding.rule() + " at " + finding.field())
        .toList();
  }

  /** A cluster that holds the documents. */
  public static Context context(String yaml, String settings) {
    Context blind = Known.context(SettingsLoader.parse(settings), ClusterView.BLIND);
    return blind.with(view(yaml, blind.registry()));
  }
}
