package io.podmuster.e2e.offload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What offloaded groups cost Podmuster's heap, which is the shipped one, and the API server. */
class OffloadCostIT extends OffloadCase {
  /** Enough to pass the limit. {@code PackerTest} has 280, which would slow the API server. */
  private static final int OBJECTS = 40;

  @Test
  void oneKeyOfEachOfManyLargeConfigMapsIsSentAndAllTheirKeysAreRefused() {
    IntStream.range(0, OBJECTS).parallel().forEach(OffloadCostIT::createLargeConfigMap);
    try {
      String keys = each("{name: V#, valueFrom: {configMapKeyRef: {name: large-#, key: tiny}}}");
      e2e.api()
          .create(
              plainPod(
                  "frugal",
                  0,
                  "hpc",
                  1,
                  "containers: [{name: main, image: app:1, env: [" + keys + "]}]"));
      e2e.api()
          .create(
              plainPod(
                  "glutton",
                  0,
                  "hpc",
                  1,
                  "volumes: [%s], containers: [{name: main, image: app:1, volumeMounts: [%s]}]"
                      .formatted(
                          each("{name: v#, configMap: {name: large-#}}"),
                          each("{name: v#, mountPath: /v#}"))));

      awaitJob("frugal");

      assertThat(SITE.groupCalls("frugal").get(0).body().at("/pods/0/pod/spec/containers/0/env"))
          .hasSize(OBJECTS);
      assertThat(awaitClosed("glutton", "GroupTooLarge").get(0).at("/status/message").asText())
          .isEqualTo(
              "The group cannot be sent: the files and variables of all members exceed 32 MiB.");
    } finally {
      IntStream.range(0, OBJECTS)
          .parallel()
          .forEach(i -> e2e.api().delete(Kinds.CONFIG_MAP, "large-" + i));
    }
  }

  @Test
  void pollingReadsNoGroupThatRunsOrWaits() {
    List<String> apps = List.of("idle-a", "idle-b", "idle-c");
    apps.forEach(app -> plainGroup(app, "hpc", 1));
    e2e.api().create(plainPod("short", 0, "hpc", 2, "containers: [{name: main, image: app:1}]"));
    apps.forEach(OffloadCase::awaitRunning);
    e2e.awaitEvent("short-0", "it has 1 pods and needs exactly 2");

    Await.until(
        "three polls without a list of pods",
        () -> {
          long lists = podLists();
          long polls = polls();
          Await.until("three polls", () -> polls() >= polls + 3);
          return podLists() == lists;
        });
  }

  private static long polls() {
    return SITE.calls.stream()
        .filter(call -> call.endpoint().equals("hpc") && call.route().equals("status"))
        .count();
  }

  /** By anyone, as the API server counts them. */
  private static long podLists() {
    return e2e.kubectl("get", "--raw", "/metrics")
        .succeeded()
        .lines()
        .filter(
            line ->
                line.startsWith("apiserver_request_total{")
                    && line.contains("resource=\"pods\"")
                    && line.contains("verb=\"LIST\""))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private static void createLargeConfigMap(int index) {
    ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    object.putObject("metadata").put("name", "large-" + index);
    object.putObject("data").put("tiny", "x").put("large", "x".repeat(1_000_000));
    e2e.api()
        .request(
            "POST",
            "/api/v1/namespaces/" + NAMESPACE + "/configmaps",
            "application/json",
            object.toString())
        .succeeded();
  }

  private static String each(String item) {
    return IntStream.range(0, OBJECTS)
        .mapToObj(i -> item.replace("#", Integer.toString(i)))
        .collect(Collectors.joining(", "));
  }
}
