package io.podmuster.bench;

import static io.podmuster.testing.Known.REGISTRY;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Await;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Copies of objects that the real control plane made, each under names and UIDs of its own. */
final class Copies {
  private static final int NAMESPACES = 40;
  private static final String NAME = "original";
  private static final String UID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  /** The JSON of an object, cut at each name or UID that a copy has its own of. */
  private record Original(String[] between, List<String> names) {}

  private final String namespace;
  private final List<Original> pods;
  private final Original gangJob;
  private final Original podGroup;
  private final Original finishedJob;
  private final Original deployment;
  private final Original replicaSet;
  private final Membership member;
  private final String group;

  /** Needs a running Podmuster. */
  Copies(Api api) {
    namespace = api.namespace();
    api.tryCreate(Tenants.gangJob(NAME)).succeeded();
    api.tryCreate(Tenants.finishedJob(NAME + "-done")).succeeded();
    api.tryCreate(Tenants.unrelatedDeployment(NAME, 2000)).succeeded();
    List<JsonNode> released =
        Await.until(
            "the original gang",
            () -> api.list(Kinds.POD),
            all -> all.size() == Tenants.GANG && !Site.isHeld(all.toString()));
    // Statuses follow a moment later.
    Timings.pause(3);
    member = REGISTRY.membership(Field.of(released.get(0))).orElseThrow();
    group = member.groupName(Level.WORKLOAD);
    pods = released.stream().map(this::cut).toList();
    gangJob = cut(api.get(Kinds.JOB, NAME));
    podGroup = cut(api.list(Coscheduling.POD_GROUP).get(0));
    finishedJob = cut(api.get(Kinds.JOB, NAME + "-done"));
    deployment = cut(api.get(Kinds.DEPLOYMENT, NAME));
    replicaSet = cut(api.list(Kinds.REPLICA_SET).get(0));
  }

  /** A cluster of this size, with a Job and a PodGroup for each gang. */
  Map<Kind, Feed.Objects> of(int gangPods, int finishedJobs, int deployments) {
    int gangs = gangPods / Tenants.GANG;
    return Map.of(
        Kinds.POD,
        new Feed.Objects(gangPods, i -> copy(pods.get(i % Tenants.GANG), i / Tenants.GANG)),
        Kinds.JOB,
        new Feed.Objects(gangs + finishedJobs, i -> copy(i < gangs ? gangJob : finishedJob, i)),
        Coscheduling.POD_GROUP,
        new Feed.Objects(gangs, i -> copy(podGroup, i)),
        Kinds.DEPLOYMENT,
        new Feed.Objects(deployments, i -> copy(deployment, i)),
        Kinds.REPLICA_SET,
        new Feed.Objects(deployments, i -> copy(replicaSet, i)));
  }

  private Original cut(JsonNode object) {
    Pattern own = Pattern.compile(String.join("|", group, namespace, NAME, UID));
    String text = object.toString();
    return new Original(
        own.split(text, -1), own.matcher(text).results().map(MatchResult::group).toList());
  }

  private String copy(Original original, int number) {
    String name = "run-" + number;
    Membership moved =
        new Membership(
            member.kind(),
            name,
            uid(member.incarnation(), number),
            member.revision(),
            member.role(),
            member.podSet(),
            member.replica(),
            member.position(),
            member.scope());
    Map<String, String> own = new HashMap<>();
    own.put(group, moved.groupName(Level.WORKLOAD));
    own.put(namespace, Feed.NAMESPACE + number % NAMESPACES);
    own.put(NAME, name);
    StringBuilder text = new StringBuilder(original.between()[0]);
    for (int i = 0; i < original.names().size(); i++) {
      text.append(own.computeIfAbsent(original.names().get(i), uid -> uid(uid, number)))
          .append(original.between()[i + 1]);
    }
    return text.toString();
  }

  private static String uid(String original, int number) {
    return UUID.nameUUIDFromBytes((original + number).getBytes(StandardCharsets.UTF_8)).toString();
  }
}
