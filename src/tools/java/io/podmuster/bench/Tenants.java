package io.podmuster.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.testing.Fixtures;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** What the memory rows fill a cluster with. Each template has 30 variables and a 2 kB script. */
final class Tenants {
  static final int GANG = 8;

  private static final List<String> WORDS =
      List.of(
          "python3 -m train export echo if then fi for do done --checkpoint --epochs --output-dir"
              .concat(" mkdir -p cp /data /scratch $RANK $WORLD_SIZE torchrun && || set -eu")
              .split(" "));

  private Tenants() {}

  /** Its pods are released and never scheduled, so that the Job counts as waiting too. */
  static ObjectNode gangJob(String name) {
    ObjectNode job = job(name, GANG);
    job.withObject("/spec/template/metadata/labels").put(Keys.GANG, "workload");
    return job;
  }

  /** The Job controller completes it at once. */
  static ObjectNode finishedJob(String name) {
    ObjectNode job = job(name, 0);
    job.withObject("/metadata/labels").put(KueueKeys.QUEUE_NAME, "gpus");
    return job;
  }

  /** As kubectl applies it, with a copy of itself in an annotation. */
  static ObjectNode unrelatedDeployment(String name, int scriptBytes) {
    ObjectNode deployment =
        Fixtures.tree(
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: 0, selector: {matchLabels: {app: %1$s}}}}"
                .formatted(name));
    ObjectNode template = template(name, scriptBytes);
    template.withObjectProperty("spec").remove(List.of("restartPolicy", "schedulerName"));
    deployment.withObjectProperty("spec").set("template", template);
    String applied = deployment.toString();
    deployment
        .withObject("/metadata/annotations")
        .put("kubectl.kubernetes.io/last-applied-configuration", applied);
    return deployment;
  }

  static ObjectNode waitingBarePod(String name, String podGroup) {
    ObjectNode pod = template(name, 2000).put("apiVersion", "v1").put("kind", "Pod");
    pod.withObjectProperty("metadata").put("name", name);
    return Samples.waitingFor(podGroup, pod);
  }

  private static ObjectNode job(String name, int pods) {
    ObjectNode job = Json.object().put("apiVersion", "batch/v1").put("kind", "Job");
    job.putObject("metadata").put("name", name);
    job.putObject("spec")
        .put("completionMode", "Indexed")
        .put("completions", pods)
        .put("parallelism", pods)
        .set("template", template(name, 2000));
    return job;
  }

  /** Every value and a third of the script are random, so that it does not compress too well. */
  private static ObjectNode template(String name, int scriptBytes) {
    Random random = new Random(name.hashCode());
    ObjectNode template = Json.object();
    template.putObject("metadata").putObject("labels").put("app", name);
    ObjectNode container =
        template
            .putObject("spec")
            .put("restartPolicy", "Never")
            .put("schedulerName", "scheduler-plugins-scheduler")
            .putArray("containers")
            .addObject()
            .put("name", "main")
            .put("image", "registry.example.com/train:2.1");
    container.putObject("resources").putObject("limits").put("cpu", "8").put("memory", "32Gi");
    StringBuilder script = new StringBuilder();
    while (script.length() < scriptBytes) {
      script.append(
          random.nextInt(3) == 0 ? token(random) : WORDS.get(random.nextInt(WORDS.size())));
      script.append(random.nextInt(6) == 0 ? '\n' : ' ');
    }
    container.putArray("command").add("sh").add("-c").add(script.toString());
    ArrayNode env = container.putArray("env");
    for (int i = 0; i < 30; i++) {
      env.addObject()
          .put("name", "SETTING_" + token(random).toUpperCase(Locale.ROOT))
          .put("value", token(random) + "/" + token(random));
    }
    return template;
  }

  private static String token(Random random) {
    return Integer.toString(random.nextInt(Integer.MAX_VALUE), 36);
  }
}
