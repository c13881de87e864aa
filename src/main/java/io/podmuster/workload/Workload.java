package io.podmuster.workload;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One object, of any kind, reduced to the pods it will make. An object that holds several workloads
 * (the roles of a DisaggregatedSet, the members of an Ensemble) yields one for each, and one that
 * makes no pods (a PodGroup) has no pod sets.
 *
 * @param kind the kind of the submitted object
 * @param object the submitted object
 * @param shape the kind that runs the pods: JobSet for a TrainJob, RayCluster for a RayJob, Job for
 *     a CronJob
 * @param body an object of that kind, with {@code metadata} and {@code spec}; its paths lead into
 *     {@code object}
 */
public record Workload(
    Kind kind, Field object, String namespace, Kind shape, Field body, List<PodSet> podSets) {
  public Workload {
    podSets = List.copyOf(podSets);
  }

  /** The object's name; its {@code generateName} while it has none. */
  public String name() {
    return object.get("metadata", "name").textOr(object.get("metadata", "generateName").text());
  }

  public boolean is(Kind other) {
    return kind.equals(other);
  }

  public boolean hasShape(Kind other) {
    return shape.equals(other);
  }

  /** The spec of {@link #body}. */
  public Field spec() {
    return body.get("spec");
  }

  /** The pod sets that can belong to a gang. */
  public List<PodSet> members() {
    return Lists.filter(podSets, PodSet::member);
  }

  public Optional<PodSet> podSet(String role) {
    return Lists.first(podSets, set -> set.role().equals(role));
  }

  /** Each template once, even if two pod sets share it. */
  public List<Field> templates() {
    Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>(podSets.size()));
    List<Field> templates = new ArrayList<>(podSets.size());
    for (PodSet set : podSets) {
      if (set.template().isPresent() && seen.add(set.template().node())) {
        templates.add(set.template());
      }
    }
    return templates;
  }

  /** The label that names a Kueue queue, where Kueue reads it; absent if there is none. */
  public Field queue() {
    if (hasShape(Kinds.MINI_CLUSTER) || hasShape(Kinds.ENSEMBLE)) {
      return spec().get("jobLabels").key(KueueKeys.QUEUE_NAME);
    }
    // A CronJob is not queued itself, its Jobs are; a DisaggregatedSet's role may have its own
    // queue.
    boolean onChild =
        is(Kinds.CRON_JOB)
            || (is(Kinds.DISAGGREGATED_SET) && body.label(KueueKeys.QUEUE_NAME).isPresent());
    return (onChild ? body : object).label(KueueKeys.QUEUE_NAME);
  }
}
