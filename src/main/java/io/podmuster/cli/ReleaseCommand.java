package io.podmuster.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.FairPool;
import io.podmuster.cluster.PatchType;
import io.podmuster.cluster.Selection;
import io.podmuster.gate.plan.Action;
import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code podmuster release}: needs the API server and the user's own rights, and no Podmuster. */
@Command(
    name = "release",
    description = {
      "Lift the podmuster.io/pod-group gate by hand, in an emergency or before uninstalling.",
      "Also lists the workloads that stay stuck or lose their gang. Other gates are left alone."
    },
    sortOptions = false)
final class ReleaseCommand implements Callable<Integer> {
  private static final int WRITERS = 128;
  private static final int WRITERS_PER_NAMESPACE = 8;

  @Option(names = "--dry-run", description = "Show what would be released, and change nothing.")
  private boolean dryRun;

  @Mixin private AllNamespacesOption allNamespaces = new AllNamespacesOption();
  @Mixin private ClusterOptions target = new ClusterOptions();
  @Mixin private ConfigOption config = new ConfigOption();
  @Spec private CommandSpec command = CommandSpec.create();

  @Override
  public Integer call() {
    PrintWriter out = command.commandLine().getOut();
    PrintWriter err = command.commandLine().getErr();
    Context context = config.load();
    try (Cluster cluster = target.connect()) {
      String namespace = allNamespaces.isSet() ? "" : target.namespaceOr(cluster);
      List<Field> waiting = waitingPods(cluster, namespace);
      List<Field> gated =
          waiting.stream().filter(pod -> Pods.hasGate(pod, Keys.POD_GROUP_GATE)).toList();
      int failures = release(cluster, gated, out, err);
      out.printf(
          "%d of %d gated pods %s in %s.%n",
          gated.size() - failures,
          gated.size(),
          dryRun ? "would be released" : "released",
          namespace.isEmpty() ? "all namespaces" : "namespace " + namespace);
      new ReleaseReport(cluster, context, err).print(namespace, waiting, out);
      return failures == 0 ? ExitCode.PASSED : ExitCode.UNUSABLE;
    }
  }

  /** Not by label alone: a pod whose labels were edited is just the one that needs this command. */
  private static List<Field> waitingPods(Cluster cluster, String namespace) {
    List<Field> pods = new ArrayList<>();
    try {
      cluster.forEachTrimmed(
          Selection.of(Kinds.POD).in(namespace).withFields("spec.nodeName="),
          pod -> {
            if (pod.label(Keys.GROUP).isPresent()
                || Pods.gates(pod).stream().anyMatch(gate -> gate.startsWith(Keys.PREFIX))) {
              pods.add(Packed.pack(pod));
            }
          });
    } catch (ApiException e) {
      throw new CommandException("cannot list pods: " + e.getMessage(), e);
    }
    return pods;
  }

  /** Returns how many pods are still gated. */
  private int release(Cluster cluster, List<Field> pods, PrintWriter out, PrintWriter err) {
    try (FairPool writers = new FairPool("release", WRITERS, WRITERS_PER_NAMESPACE)) {
      List<CompletableFuture<String>> refusals =
          pods.stream()
              .map(
                  pod ->
                      CompletableFuture.supplyAsync(
                          () -> lift(cluster, pod),
                          task -> writers.execute(Meta.namespace(pod), task)))
              .toList();
      int failures = 0;
      for (int i = 0; i < pods.size(); i++) {
        String pod = "pod " + Meta.namespace(pods.get(i)) + "/" + Meta.name(pods.get(i));
        String refusal = refusals.get(i).join();
        if (refusal.isEmpty()) {
          out.println(pod + (dryRun ? " would be released" : " released"));
        } else {
          err.println("podmuster: " + pod + " is still gated: " + refusal);
          failures++;
        }
      }
      return failures;
    }
  }

  /** Why the pod is still gated; empty if it is not. */
  private String lift(Cluster cluster, Field pod) {
    if (dryRun) {
      return "";
    }
    try {
      JsonNode patch = new Action.Release(pod, OptionalLong.empty()).patch();
      Field stored =
          cluster.patch(Kinds.POD, Meta.namespace(pod), Meta.name(pod), PatchType.STRATEGIC, patch);
      return Action.Release.isStillHeld(pod, stored) ? Action.Release.PUT_BACK : "";
    } catch (ApiException e) {
      return isHeld(cluster, pod) ? String.valueOf(e.getMessage()) : "";
    }
  }

  /** A webhook can refuse with any code, 404 included, but none sees a read. */
  private static boolean isHeld(Cluster cluster, Field pod) {
    try {
      return Action.Release.isStillHeld(
          pod, cluster.get(Kinds.POD, Meta.namespace(pod), Meta.name(pod)).orElse(Field.ABSENT));
    } catch (ApiException unknown) {
      return true;
    }
  }
}
