package io.podmuster.schedulers.kai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.model.Topology;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.Member;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * KAI names a domain by a Topology object and one of its levels. A group that names an unknown one
 * would wait for ever.
 */
final class KaiTopology {
  static final String FIELD = "topologyConstraint";

  private static final String NAME = Kai.PREFIX + "topology";
  private static final String REQUIRED = "requiredTopologyLevel";
  private static final String PREFERRED = "preferredTopologyLevel";

  private KaiTopology() {}

  /** What KAI's own annotations on a workload or a pod ask for; empty if nothing. */
  static ObjectNode stated(Field holder, String inheritedName) {
    String name = holder.annotation(NAME).textOr(inheritedName);
    return constraint(
        name,
        holder.annotation(NAME + "-required-placement").text(),
        holder.annotation(NAME + "-preferred-placement").text());
  }

  static String nameIn(KaiRequests requests) {
    return requests.annotation(NAME).text();
  }

  /** Uses the Topology that the workload names, else the first by name that has the levels. */
  static ObjectNode translate(Topology asked, String named, ClusterView cluster) {
    if (asked.isEmpty()) {
      return Json.object();
    }
    List<Field> known = cluster.list(Kai.TOPOLOGY, "").orElse(List.of());
    String needed = asked.required().isEmpty() ? asked.preferred() : asked.required();
    return known.stream()
        .filter(each -> levelsOf(each).contains(needed))
        .min(
            Comparator.comparing((Field each) -> !Meta.name(each).equals(named))
                .thenComparing(each -> !levelsOf(each).contains(asked.preferred()))
                .thenComparing(Meta::name))
        .map(
            each ->
                constraint(
                    Meta.name(each),
                    asked.required(),
                    levelsOf(each).contains(asked.preferred()) ? asked.preferred() : ""))
        .orElseGet(Json::object);
  }

  /**
   * Placed pods may lie further apart than a new level allows, and KAI would then place no
   * replacement.
   */
  static JsonNode attainable(ObjectNode wanted, Field stored, long placed) {
    if (placed == 0
        || !wanted.has(REQUIRED)
        || stored.get(REQUIRED).is(wanted.path(REQUIRED).asText())) {
      return wanted;
    }
    return stored.isPresent() ? stored.node() : Json.object();
  }

  private static ObjectNode constraint(String name, String required, String preferred) {
    ObjectNode constraint = Json.object();
    if (!name.isEmpty() && !required.isEmpty()) {
      constraint.put("topology", name).put(REQUIRED, required);
    }
    if (!name.isEmpty() && !preferred.isEmpty()) {
      constraint.put("topology", name).put(PREFERRED, preferred);
    }
    return constraint;
  }

  private static List<String> levelsOf(Field topology) {
    return Lists.map(
        topology.get("spec", "levels").items(), level -> level.get("nodeLabel").text());
  }

  static void check(GangFacts facts, Report report) {
    ClusterView cluster = facts.subject().cluster();
    for (Member member : facts.members()) {
      Topology asked = Topology.of(member.template());
      if (member.isGroupedByPodmuster() && member.scheduler().equals(Optional.of(Kai.SCHEDULER))) {
        checkFinerRequests(member, facts.workload(), report);
      }
      if (asked.isEmpty()
          || !member.isGroupedByPodmuster()
          || !member.scheduler().equals(Optional.of(Kai.SCHEDULER))) {
        continue;
      }
      Optional<List<String>> levels =
          cluster.serves(Kai.TOPOLOGY) == ClusterView.Served.NO
              ? Optional.of(List.of())
              : cluster
                  .list(Kai.TOPOLOGY, "")
                  .map(all -> all.stream().flatMap(each -> levelsOf(each).stream()).toList());
      String key = asked.required().isEmpty() ? asked.preferred() : asked.required();
      Field at =
          member
              .template()
              .annotation(asked.required().isEmpty() ? Keys.PREFERRED_TOPOLOGY : Keys.TOPOLOGY);
      KaiRequests requests = KaiRequests.of(facts.workload(), List.of(member.template()));
      if (Lists.any(
          List.of(facts.workload().object(), member.template()),
          holder -> !stated(holder, nameIn(requests)).isEmpty())) {
        report.add(
            at,
            "The workload has KAI's own topology annotations too, and those win.",
            "Remove one or the other.");
      } else if (levels.isPresent() && !levels.get().contains(key)) {
        report.add(
            at,
            "No KAI Topology has a level with the nodeLabel \"%s\", so KAI will place the pods anywhere."
                .formatted(key),
            NearNames.didYouMean(key, levels.get())
                + "Ask an administrator to add the label to a Topology (topologies.kai.scheduler).");
      }
    }
  }

  /**
   * Podmuster's group has a subgroup for each role, and none for a segment or for one Job of a
   * role.
   */
  private static void checkFinerRequests(Member member, Workload workload, Report report) {
    Field segments =
        KaiRequests.of(workload, List.of(member.template()))
            .annotation(Kai.PREFIX + "segment-size");
    if (segments.isPresent()) {
      report.add(
          segments,
          "Podmuster's group has no segments, so KAI will not keep them together.",
          "Remove the label %s, and KAI groups the pods itself.".formatted(Keys.GANG));
    }
    Field ofJob =
        member
            .set()
            .controller()
            .annotation(NAME + "-required-placement")
            .or(member.set().controller().annotation(NAME + "-preferred-placement"));
    if (ofJob.isPresent()
        && workload.hasJobTemplate(member.set())
        && !workload.runner().has(Trait.KUBERNETES_OWN)
        && member.level().equals(Optional.of(Level.WORKLOAD))) {
      report.add(
          ofJob,
          "Podmuster makes one group of the whole workload, so KAI will not keep each Job within a domain.",
          "Use the level replica, or remove the label %s.".formatted(Keys.GANG));
    }
  }
}
