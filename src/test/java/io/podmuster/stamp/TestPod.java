package io.podmuster.stamp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import java.util.List;

/** Builds pods as their controllers submit them. In keys, {@code ~/} stands for LWS's prefix. */
final class TestPod {
  final ObjectNode json =
      Fixtures.tree(
          "{apiVersion: v1, kind: Pod, metadata: {namespace: default}, spec: {containers: [{name: main, image: i}]}}");

  static TestPod leader(int group, int size) {
    return lws(size)
        .name("vllm-" + group)
        .label("~/worker-index", "0")
        .spec("{hostname: vllm-" + group + "}");
  }

  static TestPod hashLeader(int size) {
    return lws(size).label("~/worker-index", "0").annotation("~/group-identity", "Hash");
  }

  static TestPod worker(int index, int size) {
    return lws(size)
        .name("vllm-0-" + index)
        .label("~/group-index", "0")
        .label("~/group-key", "k")
        .annotation("~/leader-name", "vllm-0");
  }

  private static TestPod lws(int size) {
    return new TestPod()
        .label("~/name", "vllm")
        .label("~/template-revision-hash", "5c5f")
        .annotation("~/size", "" + size)
        .spec("{subdomain: vllm}");
  }

  TestPod name(String name) {
    json.withObject("/metadata").put("name", name);
    return this;
  }

  TestPod label(String key, String value) {
    json.withObject("/metadata/labels").put(key.replace("~/", LwsKeys.PREFIX), value);
    return this;
  }

  TestPod annotation(String key, String value) {
    json.withObject("/metadata/annotations").put(key.replace("~/", LwsKeys.PREFIX), value);
    return this;
  }

  TestPod spec(String yaml) {
    json.withObject("/spec").setAll(Fixtures.tree(yaml));
    return this;
  }

  TestPod ownedBy(Kind kind, String name) {
    json.withArray("/metadata/ownerReferences")
        .addObject()
        .put("apiVersion", kind.apiVersion())
        .put("kind", kind.name())
        .put("name", name)
        .put("uid", "uid-1")
        .put("controller", true);
    return this;
  }

  TestPod gang(String level) {
    return label(Keys.GANG, level);
  }

  Field admitted() {
    return Admit.created(json);
  }

  Field admitted(String settings) {
    return Admit.created(json, settings);
  }

  String refusal(String settings) {
    Finding finding = Admit.refusal(json, settings);
    return finding.rule() + " at " + finding.field().toString().replace(LwsKeys.PREFIX, "~/");
  }

  static List<String> env(Field pod, int container) {
    return Pods.containers(pod).get(container).get("env").items().stream()
        .map(entry -> entry.get("name").text() + "=" + entry.get("value").text())
        .toList();
  }
}
