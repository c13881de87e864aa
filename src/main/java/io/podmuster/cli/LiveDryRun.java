package io.podmuster.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.DryRun;
import io.podmuster.kube.Kinds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dry-runs templates as PodTemplate objects, with the user's own rights. */
final class LiveDryRun implements DryRun {
  static final String RULE = "template.refused-by-api-server";

  private static final Pattern UNDECODABLE =
      Pattern.compile("(?s).* cannot be handled as a PodTemplate: (.*)");
  private static final Pattern GO_FIELD =
      Pattern.compile("Go struct field \\w*\\.(template[\\w.]*)");

  private record Question(String namespace, JsonNode template) {}

  private final Cluster cluster;
  private final ClusterView view;
  private final Map<Question, List<DryRun.Cause>> answers = new HashMap<>();
  private final SortedMap<String, String> failures = new TreeMap<>();

  LiveDryRun(Cluster cluster, ClusterView view) {
    this.cluster = cluster;
    this.view = view;
  }

  /** By namespace, the first reason for which a template got no verdict. */
  SortedMap<String, String> failures() {
    return failures;
  }

  @Override
  public List<DryRun.Cause> refusals(String namespace, JsonNode template) {
    // The same files may create the namespace, and a template is valid or not in any.
    boolean missing = view.get(Kinds.NAMESPACE, "", namespace).isAbsent();
    return answers.computeIfAbsent(
        new Question(missing ? cluster.defaultNamespace() : namespace, template), this::ask);
  }

  private List<DryRun.Cause> ask(Question question) {
    ObjectNode object =
        Json.object().put("apiVersion", "v1").put("kind", Kinds.POD_TEMPLATE.name());
    object.putObject("metadata").put("generateName", "podmuster-check-");
    object.set("template", question.template);
    try {
      cluster.createDryRun(Kinds.POD_TEMPLATE, question.namespace, object);
      return List.of();
    } catch (ApiException e) {
      List<DryRun.Cause> causes = causes(e, question.template);
      if (causes.isEmpty()) {
        failures.putIfAbsent(question.namespace, String.valueOf(e.getMessage()));
      }
      return causes;
    }
  }

  /** Only validation counts. A policy that refuses PodTemplate objects says nothing about pods. */
  private static List<DryRun.Cause> causes(ApiException refusal, JsonNode template) {
    Matcher undecodable = UNDECODABLE.matcher(String.valueOf(refusal.getMessage()));
    if (refusal.code() == 400 && undecodable.matches()) {
      return List.of(
          new DryRun.Cause(fieldOf(undecodable.group(1), template), undecodable.group(1)));
    }
    return refusal.status().get("details", "causes").items().stream()
        .filter(cause -> refusal.code() == 422 && cause.get("field").text().startsWith("template"))
        .map(cause -> new DryRun.Cause(cause.get("field").text(), cause.get("message").text()))
        .toList();
  }

  /**
   * Go's decoder names a field without its indexes, so the path holds only up to the first list.
   */
  private static String fieldOf(String message, JsonNode template) {
    StringBuilder field = new StringBuilder("template");
    Matcher named = GO_FIELD.matcher(message);
    JsonNode node = template;
    for (String step : named.find() ? named.group(1).split("\\.") : new String[0]) {
      if (node.has(step)) {
        node = node.path(step);
        field.append('.').append(step);
      }
    }
    return field.toString();
  }
}
