package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Await;
import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Copies of objects that the real control plane made, each under names and UIDs of its own. */
final class Copies {
  private static final int NAMESPACES = 40;
  private static final String NAME = "original";
  private static final Pattern UID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** The JSON of an object, and the UIDs in it. */
  private record Original(String text, List<String> uids) {
    static Original of(JsonNode object) {
      String text = object.toString();
      return new Original(
          text, UID.matcher(text).results().map(MatchResult::group).distinct().toList());
    }
  }

  private final String namespace;
  private final List<Original> pods;
  private final Original gangJob;
  private final Original podGroup;
  private final Original finishedJob;
  private final Original deployment;
  private final Original replicaSet;
  private final Membership member;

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
    pods = released.stream().map(Original::of).toList();
    member = Membership.of(Field.of(released.get(0))).orElseThrow();
    gangJob = Original.of(api.get(Kinds.JOB, NAME));
    podGroup = Original.of(api.list(Kinds.COSCHEDULING_POD_GROUP).get(0));
    finishedJob = Original.of(api.get(Kinds.JOB, NAME + "-done"));
    deployment = Original.of(api.get(Kinds.DEPLOYMENT, NAME));
    replicaSet = Original.of(api.list(Kinds.REPLICA_SET).get(0));
  }

  /** A cluster of this size, with a Job and a PodGroup for each gang. */
  Map<Kind, Feed.Objects> of(int gangPods, int finishedJobs, int deployments) {
    int gangs = gangPods / Tenants.GANG;
    return Map.of(
        Kinds.POD,
        new Feed.Objects(gangPods, i -> copy(pods.get(i % Tenants.GANG), i / Tenants.GANG)),
        Kinds.JOB,
        new Feed.Objects(gangs + finishedJobs, i -> copy(i < gangs ? gangJob : finishedJob, i)),
        Kinds.COSCHEDULING_POD_GROUP,
        new Feed.Objects(gangs, i -> copy(podGroup, i)),
        Kinds.DEPLOYMENT,
        new Feed.Objects(deployments, i -> copy(deployment, i)),
        Kinds.REPLICA_SET,
        new Feed.Objects(deployments, i -> copy(replicaSet, i)));
  }

  private String copy(Original original, int number) {
    String name = "run-" + number;
    Membership moved =
        new Membership(
            member.shape(),
            name,
            uid(member.incarnation(), number),
            member.revision(),
            member.role(),
            member.replica(),
            member.index());
    String text =
        original
            .text()
            .replace(member.groupName(Level.WORKLOAD), moved.groupName(Level.WORKLOAD))
            .replace('"' + namespace + '"', "\"" + Feed.NAMESPACE + number % NAMESPACES + '"')
            .replace(NAME, name);
    for (String uid : original.uids()) {
      text = text.replace(uid, uid(uid, number));
    }
    return text;
  }

  private static String uid(String original, int number) {
    return UUID.nameUUIDFromBytes((original + number).getBytes(StandardCharsets.UTF_8)).toString();
  }
}
