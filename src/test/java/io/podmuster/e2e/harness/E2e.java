package io.podmuster.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test a namespace of its own on the shared cluster, and Podmuster as the class wants
 * it.
 *
 * <pre>{@code @RegisterExtension static final E2e e2e = E2e.withDefaults();}</pre>
 *
 * <p>Podmuster restarts only when the previous test left it otherwise, so a test may kill or
 * reconfigure it without cleaning up. Cluster-scoped objects and CRDs are the test's to restore.
 */
public final class E2e implements BeforeEachCallback, AfterEachCallback {
  private static final String RUN =
      Integer.toString(ThreadLocalRandom.current().nextInt(36 * 36, 36 * 36 * 36), 36);
  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  private final @Nullable String values;
  private @Nullable String fixedNamespace;
  private String namespace;
  private Kubelet kubelet;

  private E2e(@Nullable String values) {
    this.values = values;
  }

  public static E2e withDefaults() {
    return withValues("");
  }

  /** With this settings file, and the webhook entries and rights that the chart derives from it. */
  public static E2e withSettings(String settings) {
    return withValues(Installation.valuesWith(settings));
  }

  public static E2e withValues(String helmValues) {
    return new E2e(helmValues);
  }

  /** With no webhook and no replica, unless the test installs and starts them. */
  public static E2e withoutPodmuster() {
    return new E2e(null);
  }

  /** Shares one namespace among the class's tests, for settings that must name it. */
  public E2e inNamespace(String name) {
    fixedNamespace = name;
    return this;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    namespace =
        fixedNamespace == null
            ? "test-" + RUN + "-" + NAMESPACES.incrementAndGet()
            : fixedNamespace;
    kubelet = new Kubelet(api().createNamespace());
    if (values == null) {
      podmuster().remove();
    } else {
      podmuster().ensure(values);
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (kubelet != null) {
      kubelet.stop();
      api().emptyNamespace();
    }
  }

  /** Runs a scenario in a namespace of its own, so that several can run side by side. */
  public void inOwnNamespace(Consumer<E2e> scenario) {
    E2e own = new E2e(values);
    own.namespace = "test-" + RUN + "-" + NAMESPACES.incrementAndGet();
    own.kubelet = new Kubelet(own.api().createNamespace());
    try {
      scenario.accept(own);
    } finally {
      own.kubelet.stop();
      own.api().emptyNamespace();
    }
  }

  public String namespace() {
    return namespace;
  }

  public Api api() {
    return testbed().api().in(namespace);
  }

  public Installation podmuster() {
    return testbed().podmuster();
  }

  public Kubelet kubelet() {
    return kubelet;
  }

  /** For the control plane, the CRDs and the kubeconfig. */
  public Testbed testbed() {
    return Testbed.get();
  }

  /** Runs kubectl as the administrator, in the test's namespace. */
  public Command kubectl(String... arguments) {
    return kubectlWithInput("", arguments);
  }

  public Command kubectlWithInput(String input, String... arguments) {
    return testbed()
        .kubectl(
            input,
            Stream.concat(Stream.of("--namespace=" + namespace), Stream.of(arguments)).toList());
  }

  /** Runs bin/podmuster with the administrator's KUBECONFIG. */
  public Command cli(String... arguments) {
    return Command.run(
        Stream.concat(Stream.of(Replica.launcher()), Stream.of(arguments)).toList(),
        Map.of("PODMUSTER_NO_BUILD", "1", "KUBECONFIG", testbed().kubeconfig().toString()),
        "");
  }

  /** The object, once it exists. */
  public JsonNode await(Kind kind, String name) {
    return await(kind, name, object -> true);
  }

  public JsonNode await(Kind kind, String name, Predicate<JsonNode> condition) {
    return Await.until(
        kind + " " + name,
        () -> api().get(kind, name),
        object -> !object.isMissingNode() && condition.test(object));
  }

  /** The namespace's pods, once there are exactly so many and all meet the condition. */
  public List<JsonNode> awaitPods(int count, Predicate<JsonNode> condition) {
    return Await.until(
        count + " pods",
        () -> api().list(Kinds.POD),
        pods -> pods.size() == count && pods.stream().allMatch(condition));
  }

  /** The first Event about an object whose reason or message holds the text. */
  public JsonNode awaitEvent(String objectName, String text) {
    Predicate<JsonNode> wanted =
        event ->
            event.at("/involvedObject/name").asText().equals(objectName)
                && (event.path("reason").asText() + " " + event.path("message").asText())
                    .contains(text);
    return Await.until(
            "an Event on " + objectName + " with " + text,
            () -> api().list(Kinds.EVENT),
            events -> events.stream().anyMatch(wanted))
        .stream()
        .filter(wanted)
        .findFirst()
        .orElseThrow();
  }

  public static List<String> gates(JsonNode pod) {
    return pod.at("/spec/schedulingGates").findValuesAsText("name");
  }
}
