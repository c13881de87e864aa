package io.podmuster.stamp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Pods recorded from a real LWS controller, with what LWS's own webhook made of them. */
class RecordedPodsTest {
  @TestFactory
  Stream<DynamicTest> ordinalPodsComeOutAsFromLwsOwnWebhook() throws IOException {
    List<JsonNode> records = records("lws-ordinal-pods.jsonl");
    assertThat(records).hasSize(50);
    return records.stream()
        .map(
            record ->
                DynamicTest.dynamicTest(
                    record.get("name").asText(),
                    () -> {
                      assertThat(Admit.created(record.at("/review/request/object")).node())
                          .isEqualTo(record.get("admitted"));
                      assertThat(Admit.verdict(record.get("admitted"), "", "CREATE").patch())
                          .isEmpty();
                    }));
  }

  @Test
  void hashLeadersGetAKeyAHostNameAndAnAddressThatAgree() throws IOException {
    assertThat(records("lws-hash-leaders.jsonl"))
        .hasSize(2)
        .allSatisfy(
            record -> {
              Field pod = Admit.created(record.at("/review/request/object"));
              String key = pod.label(LwsKeys.GROUP_KEY).text();
              String host = pod.label(LwsKeys.NAME).text() + "-" + key.substring(0, 8);
              assertThat(pod.label(LwsKeys.GROUP_INDEX).text())
                  .isEqualTo(key)
                  .matches("[0-9a-f]{40}");
              assertThat(pod.get("spec", "hostname").text()).isEqualTo(host);
              assertThat(TestPod.env(pod, 0).get(0))
                  .isEqualTo(
                      "LWS_LEADER_ADDRESS="
                          + host
                          + "."
                          + pod.get("spec", "subdomain").text()
                          + ".team-a")
                  .doesNotContain("..");
            });
  }

  private static List<JsonNode> records(String file) throws IOException {
    return Files.readAllLines(Shared.path("recorded/" + file)).stream().map(Json::parse).toList();
  }
}
