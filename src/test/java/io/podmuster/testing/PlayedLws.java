package io.podmuster.testing;

import static io.podmuster.testing.PlayedOperators.child;
import static io.podmuster.testing.PlayedOperators.labelled;
import static io.podmuster.testing.PlayedOperators.withAnnotations;
import static io.podmuster.testing.PlayedOperators.withLabels;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The children that LWS 060ab4da makes. Those of Hash identity are not from a recording. */
final class PlayedLws {
  /** No label of LWS's. Tests find the leaders by it, among pods with copied labels. */
  static final String LEADER_OF = "leader-of";

  private static final String DISAGGREGATED = "disaggregatedset.x-k8s.io/";

  private PlayedLws() {}

  /** The LeaderWorkerSet of one role of a DisaggregatedSet. */
  static ObjectNode ofRole(Field set, Field role) {
    String name = role.get("name").text();
    Map<String, String> labels =
        Map.of(
            "app",
            Meta.name(set) + "-0-" + name,
            DISAGGREGATED + "name",
            Meta.name(set),
            DISAGGREGATED + "revision",
            "rev1",
            DISAGGREGATED + "role",
            name,
            DISAGGREGATED + "slice",
            "0");
    ObjectNode lws =
        child(set, Lws.LEADER_WORKER_SET, Meta.name(set) + "-0-rev1-" + name, role.get("spec"));
    Stream.of("leaderTemplate", "workerTemplate")
        .flatMap(template -> lws.findValues(template).stream())
        .forEach(template -> withLabels((ObjectNode) template, labels));
    return withLabels(lws, labels);
  }

  static ObjectNode leaders(Field lws, String revision) {
    long replicas = lws.get("spec", "replicas").numberOr(1);
    Map<String, String> selector = Map.of(LwsKeys.NAME, Meta.name(lws), LwsKeys.WORKER_INDEX, "0");
    ObjectNode spec = replicated(leaderTemplate(lws, revision), selector, replicas);
    if (!isHash(lws)) {
      spec.put("podManagementPolicy", "Parallel").put("serviceName", Meta.name(lws));
    }
    ObjectNode leaders =
        child(
            lws,
            isHash(lws) ? Kinds.DEPLOYMENT : Kinds.STATEFUL_SET,
            Meta.name(lws),
            Field.of(spec));
    withLabels(leaders, Meta.labels(lws));
    withLabels(leaders, Map.of(LwsKeys.NAME, Meta.name(lws), LwsKeys.REVISION, revision));
    return withAnnotations(leaders, Map.of("leaderworkerset.sigs.k8s.io/replicas", "" + replicas));
  }

  static ObjectNode leaderTemplate(Field lws, String revision) {
    Field group = lws.get("spec", "leaderWorkerTemplate");
    ObjectNode template =
        labelled(
            group.get("leaderTemplate").or(group.get("workerTemplate")),
            Map.of(
                LwsKeys.NAME,
                Meta.name(lws),
                LwsKeys.WORKER_INDEX,
                "0",
                LwsKeys.REVISION,
                revision,
                LEADER_OF,
                Meta.name(lws)));
    withAnnotations(template, Map.of(LwsKeys.SIZE, "" + group.get("size").numberOr(1)));
    if (isHash(lws)) {
      withAnnotations(template, Map.of(LwsKeys.GROUP_IDENTITY, "Hash"));
    }
    template.withObjectProperty("spec").put("subdomain", Meta.name(lws));
    return template;
  }

  static ObjectNode workers(Field lws, Field leader) {
    Map<String, String> selector = new HashMap<>(Meta.labels(leader));
    selector.keySet().retainAll(Set.of(LwsKeys.NAME, LwsKeys.GROUP_INDEX, LwsKeys.GROUP_KEY));
    Map<String, String> labels = new HashMap<>(selector);
    labels.put(LwsKeys.REVISION, leader.label(LwsKeys.REVISION).text());
    ObjectNode template =
        labelled(lws.get("spec", "leaderWorkerTemplate", "workerTemplate"), labels);
    Field size = leader.annotation(LwsKeys.SIZE);
    withAnnotations(
        template, Map.of(LwsKeys.SIZE, size.text(), LwsKeys.LEADER_NAME, Meta.name(leader)));
    if (leader.annotation(LwsKeys.GROUP_IDENTITY).isPresent()) {
      withAnnotations(template, Map.of(LwsKeys.GROUP_IDENTITY, "Hash"));
    }
    ObjectNode spec =
        replicated(template, selector, size.numberInText().orElseThrow() - 1)
            .put("podManagementPolicy", "Parallel")
            .put("serviceName", Meta.name(lws));
    spec.putObject("ordinals").put("start", 1);
    ObjectNode workers = child(leader, Kinds.STATEFUL_SET, Meta.name(leader), Field.of(spec));
    return withLabels(withLabels(workers, Meta.labels(lws)), labels);
  }

  private static boolean isHash(Field lws) {
    return lws.get("spec", "groupIdentity").is("Hash");
  }

  private static ObjectNode replicated(
      ObjectNode template, Map<String, String> selector, long replicas) {
    ObjectNode spec = Json.object().put("replicas", replicas).set("template", template);
    selector.forEach(spec.withObject("/selector/matchLabels")::put);
    return spec;
  }
}
