package io.podmuster.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Testbed;
import io.podmuster.gate.plan.Reason;
import io.podmuster.kinds.lws.Lws;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Kinds;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Await;
import io.podmuster.testing.Chart;
import io.podmuster.testing.Command;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@code make demo} runs. Every command that it shows is run, and the output is kubectl's own.
 */
public final class Demo {
  private static final String NAMESPACE = "demo";
  private static final String WAITING = Reason.API_UNAVAILABLE.toString();
  private static final String PODS =
      "custom-columns=NAME:.metadata.name,GROUP:.metadata.labels.podmuster\\.io/group,ROLE:.metadata.labels.podmuster\\.io/role,GATES:.spec.schedulingGates[*].name,NODE:.spec.nodeName";

  private final Testbed testbed;
  private final Api api;
  private final PrintStream out;

  Demo(Testbed testbed, PrintStream out) {
    this.testbed = testbed;
    this.api = testbed.api().in(NAMESPACE).createNamespace();
    this.out = out;
  }

  public static void main(String[] arguments) throws InterruptedException {
    System.out.println(
        "Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler on loopback, with three Node objects.");
    System.out.println("The first run fetches them, which takes a minute or two.");
    Testbed testbed = Testbed.get();
    new Demo(testbed, System.out).run();
    if (List.of(arguments).contains("--keep")) {
      System.out.printf(
          "%nStill running; Ctrl-C ends it. In another shell:%n  export KUBECONFIG=%s PATH=%s:$PATH%n  kubectl get pods -n %s%n",
          testbed.kubeconfig(), Path.of(Command.tool("kubectl")).getParent(), NAMESPACE);
      Thread.currentThread().join();
    }
    System.out.println(
        "\nDone; cleaning up. With `make demo KEEP=1` the cluster stays up for you to try.");
    System.exit(0);
  }

  void run() {
    install();
    try {
      testbed.crds().uninstall(Coscheduling.POD_GROUP);
      testbed.podmuster().start();
      stampAndHold();
    } finally {
      testbed.crds().install(Coscheduling.POD_GROUP);
    }
    release();
    refuse();
  }

  private void install() {
    step(
        "Install Podmuster from kubernetes/, under its own ServiceAccount",
        """
        There is no kubelet, so Podmuster runs as a local process and no container starts.
        This demo maps default-scheduler to the coscheduling API. The stock scheduler ignores PodGroups,
        so it does not enforce the gang; on a real cluster the gang scheduler does.""");
    testbed.podmuster().killAll();
    testbed.podmuster().install(Chart.kustomize("kubernetes"));
    testbed.podmuster().writeSettings(Installation.STOCK_SCHEDULER_BINDS);
    kubectl("get", "mutatingwebhookconfigurations,validatingwebhookconfigurations").succeeded();
  }

  private void stampAndHold() {
    step(
        "Stamp and hold",
        """
        No LWS controller runs here. The demo plays its part and makes the leaders' Deployment, but no workers.
        A Hash leader arrives without a name or an index, and Podmuster gives it its group.
        The PodGroup API is not installed yet, so the leaders wait behind the gate.""");
    kubectl("apply", "-f", "examples/demo/serve.yaml").succeeded();
    api.create(leaders(api.get(Lws.LEADER_WORKER_SET, "serve")));
    Await.until("two leaders", () -> api.list(Kinds.POD).size() == 2);
    kubectl("get", "pods", "-o", PODS).succeeded();
    Await.until(
        "an Event",
        () ->
            api.list(Kinds.EVENT).stream()
                .anyMatch(event -> event.path("reason").asText().equals(WAITING)));
    kubectl(
            "get",
            "events",
            "--field-selector=reason=" + WAITING,
            "-o",
            "custom-columns=REASON:.reason,MESSAGE:.message")
        .succeeded();
  }

  private void release() {
    step(
        "Release",
        "The PodGroup API is there now. Podmuster makes a PodGroup for each replica, and only then lifts the gate.");
    Await.until(
        "bound leaders",
        () -> api.list(Kinds.POD).stream().allMatch(pod -> pod.path("spec").has("nodeName")));
    kubectl(
            "get",
            Coscheduling.POD_GROUP.resource(),
            "-o",
            "custom-columns=NAME:.metadata.name,MINIMUM:.spec.minMember,OWNER:.metadata.ownerReferences[0].kind")
        .succeeded();
    kubectl("get", "pods", "-o", PODS).succeeded();
  }

  private void refuse() {
    step(
        "Refuse what can never run",
        "One has a misspelt claim, and one asks for two gangs at once.");
    for (String file : List.of("misspelt-claim.yaml", "two-gangs.yaml")) {
      if (!kubectl("apply", "-f", "examples/demo/" + file)
          .err()
          .contains("podmuster.io\" denied")) {
        throw new AssertionError(file + " was not refused by Podmuster");
      }
    }
  }

  private static JsonNode leadersTemplate(JsonNode lws) {
    ObjectNode template = lws.at("/spec/leaderWorkerTemplate/workerTemplate").deepCopy();
    template
        .withObject("/metadata/labels")
        .put(LwsKeys.NAME, "serve")
        .put(LwsKeys.WORKER_INDEX, "0")
        .put(LwsKeys.REVISION, "6777c96557");
    template
        .withObject("/metadata/annotations")
        .put(LwsKeys.GROUP_IDENTITY, "Hash")
        .put(LwsKeys.SIZE, lws.at("/spec/leaderWorkerTemplate/size").asText());
    return template;
  }

  /** The Deployment that the LWS controller makes for leaders with Hash identity. */
  private static String leaders(JsonNode lws) {
    return """
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: serve
          ownerReferences: [{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, name: serve, uid: %s, controller: true}]
        spec:
          replicas: %s
          selector: {matchLabels: {%s: serve, %s: "0"}}
          template: %s
        """
        .formatted(
            lws.at("/metadata/uid"),
            lws.at("/spec/replicas"),
            LwsKeys.NAME,
            LwsKeys.WORKER_INDEX,
            leadersTemplate(lws));
  }

  private void step(String title, String explanation) {
    out.printf("%n== %s%n%s%n", title, explanation);
  }

  private Command kubectl(String... arguments) {
    // The column lists are long and say no more than the headings do.
    out.println(
        "\n$ kubectl "
            + String.join(" ", arguments).replaceAll("custom-columns=.*", "custom-columns=..."));
    Command command =
        testbed.kubectl(
            "",
            Stream.concat(Stream.of("--namespace=" + NAMESPACE), Stream.of(arguments)).toList());
    out.print(command.out() + command.err());
    return command;
  }
}
