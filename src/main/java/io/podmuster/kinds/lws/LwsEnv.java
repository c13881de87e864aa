package io.podmuster.kinds.lws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.JsonPatch;
import io.podmuster.json.WrongTypeException;
import io.podmuster.kube.Pods;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * LWS's variables. They come first in every container, so that the user's own can refer to them.
 */
final class LwsEnv {
  static final String LEADER_ADDRESS = "LWS_LEADER_ADDRESS";
  static final String GROUP_SIZE = "LWS_GROUP_SIZE";
  private static final String WORKER_INDEX = "LWS_WORKER_INDEX";
  private static final List<String> NAMES = List.of(LEADER_ADDRESS, GROUP_SIZE, WORKER_INDEX);

  private static final String DISAGGREGATED_LABEL = "disaggregatedset.x-k8s.io/";
  private static final List<String> DISAGGREGATED_FACTS =
      List.of("name", "role", "slice", "revision");

  private LwsEnv() {}

  static ObjectNode variable(String name, String value) {
    return Json.object().put("name", name).put("value", value);
  }

  /**
   * A container with LWS's variables, on a pod with all its identity labels. The controller never
   * sets all of those, so such a pod has been through a webhook: LWS's, or this one.
   */
  static Optional<Field> stampedContainer(LwsPod pod) {
    if (pod.label(LwsKeys.GROUP_INDEX).isEmpty()
        || pod.label(LwsKeys.WORKER_INDEX).isEmpty()
        || pod.label(LwsKeys.GROUP_KEY).isEmpty()) {
      return Optional.empty();
    }
    return Pods.containers(pod.object()).stream().filter(LwsEnv::hasVariables).findFirst();
  }

  /** Gives the same values to containers that another webhook has added since. */
  static void extendToNewContainers(LwsPod pod, Field stamped) {
    for (Field container : Pods.containers(pod.object())) {
      if (!hasVariables(container)) {
        putFirst(
            pod.patch(),
            container,
            NAMES.stream()
                .map(name -> stamped.get("env").named(name).orElseThrow().node())
                .toList());
      }
    }
  }

  static void stamp(LwsPod pod) {
    List<JsonNode> variables = new ArrayList<>();
    variables.add(variable(LEADER_ADDRESS, leaderAddress(pod)));
    variables.add(variable(GROUP_SIZE, pod.annotation(LwsKeys.SIZE).text()));
    variables.add(variable(WORKER_INDEX, pod.label(LwsKeys.WORKER_INDEX)));
    if (!pod.label(DISAGGREGATED_LABEL + "name").isEmpty()) {
      for (String fact : DISAGGREGATED_FACTS) {
        String value = pod.label(DISAGGREGATED_LABEL + fact);
        if (!value.isEmpty()) {
          variables.add(variable("DISAGGREGATEDSET_" + fact.toUpperCase(Locale.ROOT), value));
        }
      }
    }
    Pods.containers(pod.object()).forEach(container -> putFirst(pod.patch(), container, variables));
  }

  private static boolean hasVariables(Field container) {
    Field env = container.get("env");
    return env.node().size() >= NAMES.size()
        && NAMES.stream().allMatch(name -> env.named(name).isPresent());
  }

  private static String leaderAddress(LwsPod pod) {
    String given = pod.annotation(LwsKeys.LEADER_ADDRESS).text();
    if (!given.isEmpty()) {
      return given;
    }
    String host =
        pod.isLeader() && !pod.hostname().isEmpty()
            ? pod.hostname()
            : pod.set() + "-" + pod.label(LwsKeys.GROUP_INDEX);
    return host + "." + pod.subdomain() + "." + pod.namespace();
  }

  /** As LWS does, keeps only the first entry of each name. */
  private static void putFirst(JsonPatch patch, Field container, List<JsonNode> variables) {
    Field env = container.get("env");
    if (env.isPresent() && !env.node().isArray()) {
      throw new WrongTypeException(env.path(), "a list");
    }
    ArrayNode merged = Json.array().addAll(variables);
    Set<String> seen = new HashSet<>();
    variables.forEach(variable -> seen.add(variable.path("name").asText()));
    for (JsonNode entry : env.node()) {
      if (seen.add(entry.path("name").asText())) {
        merged.add(entry);
      }
    }
    if (env.isAbsent() || merged.size() < env.node().size() + variables.size()) {
      patch.set(env.path(), merged);
      return;
    }
    // Inserting keeps the user's values out of the patch, which the API server may write to its
    // audit log.
    for (int i = 0; i < variables.size(); i++) {
      patch.insert(env.path(), i, variables.get(i));
    }
  }
}
