package io.podmuster.e2e.admission;

import static io.podmuster.testing.Known.REGISTRY;
import static io.podmuster.testing.Workloads.template;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Concern;
import io.podmuster.model.Integration;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Workloads;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the chart's match condition to {@link Concern}. The webhook fails closed and no replica
 * runs, so a request fails exactly when it is sent.
 */
class ConcernIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  private static final String CALLED = "failed calling webhook \"built-in.podmuster.io\"";
  private static final String GPU = container("b", "limits: {nvidia.com/gpu: 1}");

  @ParameterizedTest(name = "queue.required: {0}")
  @ValueSource(booleans = {false, true})
  void theWebhookIsCalledExactlyForWhatConcernsPodmuster(boolean queueRequired) {
    Settings settings = install(queueRequired);
    List<String> objects = new ArrayList<>();
    metadata().forEach(metadata -> objects.addAll(withMetadata(metadata)));
    podSpecs().forEach(spec -> objects.addAll(withPods("", spec)));
    if (queueRequired) {
      Stream.of("", GPU).forEach(spec -> objects.addAll(onlyForQueues(spec)));
    }

    assertThat(objects)
        .anyMatch(object -> Concern.covers(Fixtures.object(object), REGISTRY, settings))
        .anyMatch(object -> !Concern.covers(Fixtures.object(object), REGISTRY, settings));
    for (String object : objects) {
      assertThat(isSent(e2e.api().dryRun(object)))
          .as(object)
          .isEqualTo(Concern.covers(Fixtures.object(object), REGISTRY, settings));
    }
  }

  /** That entry fails open, so the API server's count of such failures tells what was sent. */
  @Test
  void theOtherEntryIsCalledExactlyForTheRestThatHasSeveralPodsOrDevices() {
    Settings settings = install(false);
    String plain = template("labels: {app: a}", "");
    List<String> objects =
        new ArrayList<>(
            List.of(
                Workloads.job("", "parallelism: 2", plain),
                Workloads.job("labels: {kueue.x-k8s.io/queue-name: a}", "parallelism: 2", plain),
                Workloads.deployment("", "replicas: 2, selector: {matchLabels: {app: a}}", plain),
                cronJob("", "", plain + ", parallelism: 2")));
    podSpecs().forEach(spec -> objects.addAll(withPods("", spec)));

    int sent = 0;
    long before = failedOpen();
    for (String yaml : objects) {
      Field object = Fixtures.object(yaml);
      if (Concern.isSizeable(object) && !Concern.covers(object, REGISTRY, settings)) {
        e2e.api().dryRun(yaml).succeeded();
        sent++;
      }
    }
    assertThat(failedOpen() - before).isPositive().isEqualTo(sent);
    objects.forEach(e2e.api()::dryRun);
    assertThat(failedOpen() - before).isEqualTo(2L * sent);
  }

  private static long failedOpen() {
    return e2e.api()
        .request("GET", "/metrics")
        .body()
        .asText()
        .lines()
        .filter(
            line ->
                line.startsWith(
                    "apiserver_admission_webhook_fail_open_count{name=\"ordinary.podmuster.io\""))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  /** With this failure policy, a condition that the API server gave up on would be an error. */
  @Test
  void theCostliestUpdateThatIsReadInFullStaysWithinTheApiServersLimit() {
    String domain = ("d".repeat(62) + ".").repeat(4) + "d/";
    String keys = joined(Concern.MOST_ENTRIES - 1, i -> domain + "k".repeat(60) + i + ": a");
    String metadata = "labels: {%s}, annotations: {%s}".formatted(keys, keys);
    String pages = joined(Concern.MOST_RESOURCES - 1, i -> "hugepages-%dMi: 0".formatted(i + 1));
    String resources = "limits: {cpu: 1, %s}, requests: {cpu: 1, %s}".formatted(pages, pages);
    String containers =
        joined(
            Concern.MOST_ENTRIES - 1,
            i -> "{name: c%d, image: a, resources: {%s}}".formatted(i, resources));
    Settings settings = install(true);
    Field stored =
        Field.of(
            e2e.api()
                .create(
                    cronJob(
                        metadata,
                        metadata,
                        template(metadata, "initContainers: [" + containers + "]"))));

    assertThat(Concern.covers(stored, REGISTRY, settings)).isFalse();
    e2e.api().patch(Kinds.CRON_JOB, "work", "spec: {suspend: true}");
  }

  private static Stream<String> metadata() {
    Stream<String> keys =
        Stream.of(
                REGISTRY.all(Integration.KeyMark.class).stream()
                    .distinct()
                    .flatMap(
                        mark ->
                            mark.anywhere()
                                ? Stream.of(mark.text() + "a", "b." + mark.text() + "a")
                                : Stream.of(mark.text() + "a")),
                Stream.of("app", "example.org/scheduling.mode", "my.podmuster.io/a"))
            .flatMap(some -> some);
    return Stream.concat(
        keys.map("annotations: {%s: a}"::formatted),
        Stream.of(
            "labels: {kueue.x-k8s.io/queue-name: a}",
            "labels: {tier: a}",
            "annotations: {%s}".formatted(joined(Concern.MOST_ENTRIES, "k%d: a"::formatted)),
            "annotations: {%s}".formatted(joined(Concern.MOST_ENTRIES + 1, "k%d: a"::formatted))));
  }

  private static Stream<String> podSpecs() {
    return Stream.of(
        "",
        "schedulerName: default-scheduler",
        "schedulerName: volcano",
        "resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]",
        GPU,
        container("b", "limits: {cpu: 1, memory: 1Gi}"),
        container("b", "requests: {deviceclass.resource.kubernetes.io/gpu.nvidia.com: 1}"),
        container(
            "b",
            "limits: {cpu: 1, %s}"
                .formatted(
                    joined(Concern.MOST_RESOURCES, i -> "hugepages-%dMi: 0".formatted(i + 1)))),
        "initContainers: [%s]"
            .formatted(joined(Concern.MOST_ENTRIES, "{name: c%d, image: a}"::formatted)));
  }

  /** The metadata at each place where some kind has it. */
  private static List<String> withMetadata(String metadata) {
    String plain = template("", "");
    return List.of(
        Workloads.pod(metadata, ""),
        Workloads.job(metadata, "", plain),
        Workloads.job("", "", template(metadata, "")),
        cronJob("", metadata, plain),
        cronJob("", "", template(metadata, "")));
  }

  private static List<String> withPods(String metadata, String spec) {
    String template = template(metadata, spec);
    return List.of(
        Workloads.pod(metadata, spec),
        Workloads.job("", "", template),
        cronJob("", "", template),
        selecting("Deployment", spec),
        selecting("StatefulSet", spec));
  }

  private static List<String> onlyForQueues(String spec) {
    return List.of(
        selecting("DaemonSet", spec),
        selecting("ReplicaSet", spec),
        Workloads.object(
            "v1", "ReplicationController", "", "template: " + template("labels: {app: a}", spec)));
  }

  private static String selecting(String kind, String podSpec) {
    return Workloads.object(
        "apps/v1",
        kind,
        "",
        "selector: {matchLabels: {app: a}}, template: " + template("labels: {app: a}", podSpec));
  }

  private static String cronJob(String metadata, String jobMetadata, String template) {
    return Workloads.object(
        "batch/v1",
        "CronJob",
        metadata,
        "schedule: '0 0 1 1 *', jobTemplate: {metadata: {%s}, spec: {template: %s}}"
            .formatted(
                jobMetadata, template.replace("containers:", "restartPolicy: Never, containers:")));
  }

  private static String container(String name, String resources) {
    return "initContainers: [{name: %s, image: a, resources: {%s}}]".formatted(name, resources);
  }

  private static String joined(int count, IntFunction<String> entry) {
    return IntStream.range(0, count).mapToObj(entry).collect(Collectors.joining(", "));
  }

  private static Settings install(boolean queueRequired) {
    String settings = "{queue: {required: %s}}".formatted(queueRequired);
    e2e.podmuster()
        .install(
            "{profile: observe, webhooks: {failurePolicy: {workloads: Fail}}, settings: %s}"
                .formatted(settings));
    Await.until(
        "the webhook",
        () ->
            isSent(e2e.api().dryRun(Workloads.pod("", "schedulerName: a")))
                && isSent(e2e.api().dryRun(Workloads.pod("", GPU))) == queueRequired);
    return SettingsLoader.parse(settings);
  }

  private static boolean isSent(Answer answer) {
    if (answer.message().contains(CALLED)) {
      return true;
    }
    answer.succeeded();
    return false;
  }
}
