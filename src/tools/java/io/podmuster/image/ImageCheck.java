package io.podmuster.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.e2e.harness.Testbed;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Quantity;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Await;
import io.podmuster.testing.Chart;
import io.podmuster.testing.ManagementClient;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.Yamls;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What {@code make image-test} runs. It starts the image's file system under bubblewrap as the
 * chart's Deployment says, against a real control plane. Only its address and ports differ, which
 * stay on loopback.
 */
public final class ImageCheck {
  private static final String ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
  private static final String VALUES =
      "{certificates: {mode: selfSigned}, settings: {gang: {schedulers: {default-scheduler: coscheduling}}}}";
  private static final int PODS = 3;

  private final Testbed testbed = Testbed.get();
  private final List<JsonNode> manifests = Chart.render(VALUES);
  private final Field pod = manifest("Deployment").get("spec", "template", "spec");
  private final Field container = pod.get("containers").item(0);

  private ImageCheck() {}

  /**
   * Takes the folder of the image's files, and the file that holds {@code buildah inspect} of it.
   */
  public static void main(String[] arguments) {
    int status = 1;
    try {
      new ImageCheck()
          .run(
              Path.of(arguments[0]),
              Field.of(Json.parse(Scratch.read(Path.of(arguments[1])))).get("OCIv1", "config"));
      status = 0;
    } catch (AssertionError | RuntimeException e) {
      e.printStackTrace();
    }
    System.exit(status);
  }

  private void run(Path root, Field image) {
    testbed.podmuster().install(VALUES);
    Replica replica = testbed.podmuster().launchProgram(command(root, image)).awaitReady();
    for (String probe : List.of("startupProbe", "readinessProbe", "livenessProbe")) {
      assertThat(
              new ManagementClient(replica.managementPort())
                  .text(container.get(probe, "httpGet", "path").text()))
          .as(probe)
          .isPresent();
    }
    passed(
        "It is ready with its in-cluster token and CA, on a read-only root, as user "
            + image.get("User").text());

    Api api = testbed.api().in("image").createNamespace();
    String gang = Yamls.gang(PODS, Yamls.container("")).replace("volcano", "default-scheduler");
    Await.until(
        "a denial",
        () ->
            api.dryRun(
                gang.replace("workload}", "workload}, annotations: {podmuster.io/min-count: '9'}")),
        answer -> answer.message().contains("gang.bad-min-count"));
    api.create(gang);
    List<JsonNode> pods =
        Await.until(
            "the gang's pods to get nodes",
            () -> api.list(Kinds.POD, Keys.RANK),
            found -> found.size() == PODS && found.stream().map(Field::of).allMatch(Pods::hasNode));
    assertThat(api.list(Coscheduling.POD_GROUP))
        .extracting(group -> group.at("/spec/minMember").asInt())
        .containsExactly(PODS);
    Await.until(
        "the gates to be counted",
        () -> replica.metric("podmuster_gate_wait_seconds_count") == pods.size());
    passed("It denied a gang, and stamped, gated and released another");

    ProcessHandle server =
        ProcessHandle.of(replica.process().pid())
            .orElseThrow()
            .children()
            .findFirst()
            .orElseThrow();
    assertThat(Scratch.read(Path.of("/proc", Long.toString(server.pid()), "maps")))
        .as("what it has mapped")
        .contains("podmuster.aot", "tcnative");
    server.destroy();
    assertThat(replica.process().awaitExit()).isIn(0, 143);
    assertThat(replica.process().log())
        .contains("Stopping")
        .doesNotContainIgnoringCase("warn")
        .doesNotContainIgnoringCase("error");
    passed(
        "It used its AOT cache and native TLS, logged no warning, and stopped on SIGTERM as process 1");
  }

  private List<String> command(Path root, Field image) {
    String[] user = image.get("User").text().split(":", 2);
    assertThat(pod.get("securityContext", "runAsNonRoot").isTrue() && Integer.parseInt(user[0]) > 0)
        .as("a numeric user other than root")
        .isTrue();
    assertThat(container.get("securityContext", "readOnlyRootFilesystem").isTrue()).isTrue();
    List<String> command =
        new ArrayList<>(
            List.of(
                "bwrap",
                "--bind",
                root.toString(),
                "/",
                "--proc",
                "/proc",
                "--dev",
                "/dev",
                "--ro-bind",
                "/sys",
                "/sys"));
    for (Field mount : container.get("volumeMounts").items()) {
      Field volume = pod.get("volumes").named(mount.get("name").text()).orElseThrow();
      command.addAll(
          volume.get("emptyDir").isPresent()
              ? List.of("--tmpfs")
              : List.of(
                  "--ro-bind",
                  folderOf(
                      Lists.map(
                          List.copyOf(manifest("ConfigMap").get("data").entries().entrySet()),
                          file -> Map.entry(file.getKey(), file.getValue().text())))));
      command.add(mount.get("mountPath").text());
    }
    String token =
        testbed.api().in(Installation.NAMESPACE).token(pod.get("serviceAccountName").text());
    command.addAll(
        List.of(
            "--ro-bind",
            folderOf(
                List.of(
                    Map.entry("token", token),
                    Map.entry("ca.crt", testbed.access().caPem()),
                    Map.entry("namespace", Installation.NAMESPACE))),
            ACCOUNT.replace("/var/run", "/run")));
    command.addAll(
        List.of(
            "--remount-ro",
            "/",
            "--unshare-user",
            "--unshare-pid",
            "--as-pid-1",
            "--die-with-parent",
            "--cap-drop",
            "ALL",
            "--uid",
            user[0],
            "--gid",
            user[1],
            "--chdir",
            "/",
            "--clearenv"));
    URI api = URI.create(testbed.access().url());
    // No cgroup here holds the chart's limit.
    Stream.concat(
            image.get("Env").items().stream().map(Field::text),
            Stream.of(
                "KUBERNETES_SERVICE_HOST=" + api.getHost(),
                "KUBERNETES_SERVICE_PORT=" + api.getPort(),
                "PODMUSTER_JAVA_OPTS=-XX:MaxRAM="
                    + Quantity.of(container.get("resources", "limits", "memory"))
                        .orElseThrow()
                        .toBigInteger()))
        .forEach(
            variable ->
                command.addAll(Lists.concat(List.of("--setenv"), List.of(variable.split("=", 2)))));
    command.addAll(
        Lists.map(
            Lists.concat(image.get("Entrypoint").items(), container.get("args").items()),
            Field::text));
    return command;
  }

  private static String folderOf(List<Map.Entry<String, String>> files) {
    Path folder = Scratch.folder("volume");
    files.forEach(file -> Scratch.write(folder.resolve(file.getKey()), file.getValue()));
    return folder.toString();
  }

  private Field manifest(String kind) {
    return Lists.first(Lists.map(manifests, Field::of), each -> each.get("kind").is(kind))
        .orElseThrow();
  }

  private static void passed(String what) {
    System.out.println("ok  " + what + ".");
  }
}
