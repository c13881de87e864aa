package io.podmuster.testing;

import static io.podmuster.testing.PlayedOperators.child;
import static io.podmuster.testing.PlayedOperators.withAnnotations;
import static io.podmuster.testing.PlayedOperators.withLabels;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The Jobs that JobSet 08dfbdfd makes. */
final class PlayedJobSet {
  private PlayedJobSet() {}

  static List<ObjectNode> jobs(Field jobSet, Field replicatedJob) {
    return LongStream.range(0, replicas(replicatedJob))
        .mapToObj(index -> job(jobSet, replicatedJob, index))
        .toList();
  }

  private static ObjectNode job(Field jobSet, Field replicatedJob, long index) {
    String role = replicatedJob.get("name").text();
    List<Field> all = jobSet.get("spec", "replicatedJobs").items();
    long total = all.stream().mapToLong(PlayedJobSet::replicas).sum();
    long before =
        all.stream()
            .takeWhile(other -> !other.get("name").is(role))
            .mapToLong(PlayedJobSet::replicas)
            .sum();
    Map<String, String> keys = new TreeMap<>();
    Map.of(
            "jobset-name",
            Meta.name(jobSet),
            "jobset-uid",
            Meta.uid(jobSet),
            "replicatedjob-name",
            role,
            "replicatedjob-replicas",
            replicas(replicatedJob),
            "job-index",
            index,
            "job-global-index",
            before + index,
            "job-group-index",
            before + index,
            "global-replicas",
            total,
            "group-replicas",
            total,
            "group-name",
            "default")
        .forEach((key, value) -> keys.put("jobset.sigs.k8s.io/" + key, value.toString()));
    keys.put("jobset.sigs.k8s.io/restart-attempt", "0");

    ObjectNode job =
        child(
            jobSet,
            Kinds.JOB,
            Meta.name(jobSet) + "-" + role + "-" + index,
            replicatedJob.get("template", "spec"));
    job.withObjectProperty("spec").put("completionMode", "Indexed");
    List.of(job, job.withObject("/spec/template"))
        .forEach(object -> withAnnotations(withLabels(object, keys), keys));
    return job;
  }

  private static long replicas(Field replicatedJob) {
    return replicatedJob.get("replicas").numberOr(1);
  }
}
