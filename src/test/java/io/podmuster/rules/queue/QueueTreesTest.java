package io.podmuster.rules.queue;

import static io.podmuster.testing.Yamls.assertFindings;
import static io.podmuster.testing.Yamls.gets;
import static io.podmuster.testing.Yamls.job;
import static io.podmuster.testing.Yamls.limits;
import static io.podmuster.testing.Yamls.lws;
import static io.podmuster.testing.Yamls.object;
import static io.podmuster.testing.Yamls.rayGroups;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.rules.Finding;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The queues of Volcano and KAI, which have parents. */
class QueueTreesTest {
  private static final String ON_KAI =
      "schedulerName: kai-scheduler, " + limits("nvidia.com/gpu: 4");
  private static final String FREE = "gpu: {quota: 0, limit: -1}";

  private static String volcano(String name, String spec) {
    return object(
        "scheduling.volcano.sh/v1beta1", "Queue", "name: " + name, "spec: {" + spec + "}");
  }

  private static String gangIn(String queue) {
    return job(
        "",
        2,
        "labels: {podmuster.io/gang: workload}, annotations: {scheduling.volcano.sh/queue-name: "
            + queue
            + "}",
        "schedulerName: volcano, " + limits("nvidia.com/gpu: 8"));
  }

  private static String kai(String name, String parent, String resources) {
    return object(
        "scheduling.run.ai/v2",
        "Queue",
        "name: " + name,
        "spec: {parentQueue: '%s', resources: {%s}}".formatted(parent, resources));
  }

  private static String rayIn(String queue, String labels) {
    return object(
        "ray.io/v1",
        "RayCluster",
        "name: r, labels: {kai.scheduler/queue: %s, %s}".formatted(queue, labels),
        "spec: {" + rayGroups(2, ON_KAI) + "}");
  }

  static Stream<Arguments> ofVolcano() {
    String small = "capability: {nvidia.com/gpu: 8}";
    String tree =
        volcano("root", "")
            + volcano("org", "parent: root, " + small)
            + volcano("team", "parent: org")
            + volcano("leaf", "parent: team");
    String flat = volcano("root", small) + volcano("a", "parent: root");
    return Stream.of(
        gets(
            "an ancestor's capability",
            tree + gangIn("leaf"),
            "The gang needs 16 nvidia.com/gpu; Volcano queue leaf is below queue org, which can never offer more than 8."),
        gets(
            "its own is named first",
            tree.replace("parent: team", "parent: team, " + small) + gangIn("leaf"),
            "Volcano queue leaf can never offer"),
        gets(
            "a queue with children",
            volcano("org", "")
                + volcano("b", "parent: org")
                + volcano("a", "parent: org")
                + gangIn("org"),
            "queue.inactive at spec.template.metadata.annotations[scheduling.volcano.sh/queue-name]: Volcano queue org is the parent of a and b."),
        gets("the root of a tree", tree + gangIn("root"), "root is the parent of org."),
        gets("the root is a parent even where no tree is used", flat + gangIn("a")),
        gets("and may then take groups", flat.replace(small, "") + gangIn("root")),
        gets(
            "a cycle",
            volcano("a", "parent: b")
                + volcano("b", "parent: c")
                + volcano("c", "parent: b")
                + gangIn("a")));
  }

  static Stream<Arguments> ofKai() {
    String four = kai("a", "", "gpu: {quota: 0, limit: 4}");
    return Stream.of(
        gets(
            "the limit",
            four + rayIn("a", ""),
            "queue.above-ceiling at metadata.labels[kai.scheduler/queue]: The workload needs 8 GPUs at once; KAI queue a has a limit of 4"),
        gets(
            "a parent's limit",
            four + kai("b", "a", FREE) + rayIn("b", ""),
            "KAI queue a, above b, has a limit of 4"),
        gets(
            "a limit that is left out is 0",
            kai("a", "", FREE) + rayIn("a", "").replace("nvidia.com/gpu: 4", "memory: 1G"),
            "needs 2000M memory at once; KAI queue a has a limit of 0M"),
        gets("the quota does not bound preemptible pods", kai("a", "", FREE) + rayIn("a", "")),
        gets(
            "but others",
            kai("a", "", FREE) + rayIn("a", "kai.scheduler/preemptibility: non-preemptible"),
            "is not preemptible; KAI queue a has a quota of 0"),
        gets("a Job's pods may take turns", four + job("kai.scheduler/queue: a", 4, "", ON_KAI)),
        gets(
            "and so may replicas",
            four
                + lws(4, 1, "", ON_KAI)
                    .replace("name: serve", "name: serve, labels: {kai.scheduler/queue: a}")),
        gets("another scheduler", four + rayIn("a", "").replace("kai-scheduler", "other")),
        gets("a missing queue", four + rayIn("nosuch", ""), "There is no KAI queue \"nosuch\""),
        gets(
            "a missing parent",
            kai("b", "gone", FREE) + rayIn("b", ""),
            "b is below queue \"gone\", which does not exist"),
        gets(
            "a queue with children",
            kai("a", "", FREE) + kai("b", "a", FREE) + rayIn("a", ""),
            "KAI queue a is the parent of b"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"ofVolcano", "ofKai"})
  void reports(String story, String yaml, List<String> expected) {
    assertFindings(yaml, "queue.", expected);
  }

  @Test
  void aParentNeverDeniesSinceTheSchedulerMayIgnoreIt() {
    String tree =
        volcano("org", "capability: {nvidia.com/gpu: 8}") + volcano("leaf", "parent: org");
    assertThat(Fixtures.findings(tree + gangIn("leaf"), "rules: {'queue.*': deny}"))
        .isNotEmpty()
        .noneMatch(Finding::denies);
  }
}
