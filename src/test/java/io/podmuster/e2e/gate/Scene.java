package io.podmuster.e2e.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Level;
import io.podmuster.testing.Await;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.junit.jupiter.api.DynamicTest;

/**
 * One namespace in which a test plays the operators' part and watches the groups of one provider.
 */
final class Scene implements PlayedOperators.Store {
  static final String PROTECTION = "scheduling.k8s.io/podgroup-protection";

  /** The providers whose link to a group Kubernetes 1.34 stores. {@link NativeIT} has the third. */
  static final List<Provider> RELEASING = List.of(Provider.VOLCANO, Provider.COSCHEDULING);

  private static final int AT_ONCE = 6;

  final E2e e2e;
  final Api api;
  final Provider provider;
  final Kind groupKind;
  final PlayedOperators operators = new PlayedOperators(this);

  Scene(E2e e2e, Provider provider) {
    this.e2e = e2e;
    this.api = e2e.api();
    this.provider = provider;
    this.groupKind = provider.podGroupKind();
  }

  record Story(String name, Provider provider, Consumer<Scene> play) {}

  /** Plays the stories side by side, each in a namespace of its own, and reports each as a test. */
  static List<DynamicTest> concurrently(E2e e2e, List<Story> stories) {
    ExecutorService players = Executors.newFixedThreadPool(AT_ONCE);
    List<DynamicTest> tests = new ArrayList<>();
    for (Story story : stories) {
      CompletableFuture<Void> played =
          CompletableFuture.runAsync(
              () ->
                  e2e.inOwnNamespace(own -> story.play().accept(new Scene(own, story.provider()))),
              players);
      tests.add(
          DynamicTest.dynamicTest(
              story.name(),
              () -> {
                try {
                  played.join();
                } catch (CompletionException e) {
                  throw new AssertionError(story.name() + ": " + e.getCause(), e.getCause());
                }
              }));
    }
    players.shutdown();
    return tests;
  }

  Field run(GangSample sample, Level level) {
    return operators.run(sample.yaml(level, provider));
  }

  Field run(String yaml, Level level) {
    return operators.run(GangSample.expand(yaml, level, provider));
  }

  /**
   * Runs a workload for coscheduling under the stock scheduler, which gives its pods nodes. Needs
   * {@link Installation#STOCK_SCHEDULER_BINDS}.
   */
  Field runOnNodes(String yaml) {
    return operators.run(
        yaml.replace(GangSample.scheduler(Provider.COSCHEDULING), Pods.DEFAULT_SCHEDULER));
  }

  @Override
  public Field create(JsonNode object) {
    return Field.of(api.tryCreate(object).succeeded());
  }

  @Override
  public Field read(Kind kind, String name) {
    return Field.of(api.get(kind, name));
  }

  @Override
  public List<Field> pods(String label, String value, int count) {
    List<Field> found =
        fields(
            Await.until(
                count + " pods with " + label,
                () -> api.list(Kinds.POD, label + "=" + value),
                pods -> pods.size() == count));
    // The items of a built-in list do not say what they are.
    found.forEach(pod -> ((ObjectNode) pod.node()).put("apiVersion", "v1").put("kind", "Pod"));
    return found;
  }

  List<Field> groups() {
    return fields(api.list(groupKind));
  }

  /** The namespace's pods, once there are so many and none is behind Podmuster's gate. */
  List<Field> awaitReleased(int count) {
    return fields(e2e.awaitPods(count, pod -> !isHeld(pod)));
  }

  void awaitMinimums(Integer... smallestFirst) {
    Await.until(
        "the minimums " + List.of(smallestFirst),
        () ->
            groups().stream()
                .map(group -> (int) provider.scheduler().minimumOf(group).numberOr(0))
                .sorted()
                .toList(),
        List.of(smallestFirst)::equals);
  }

  Field awaitOnlyGroup() {
    return Await.until("one group", this::groups, groups -> groups.size() == 1).get(0);
  }

  /** The group of this name, once it is a live successor of the given one. */
  Field awaitSuccessor(Field group) {
    return Field.of(
        e2e.await(
            groupKind,
            Meta.name(group),
            next ->
                !Meta.uid(Field.of(next)).equals(Meta.uid(group))
                    && !Meta.isTerminating(Field.of(next))));
  }

  /** Waits for the Event, and checks that the pod is still held. */
  String awaitHeldBecause(String pod, String reason) {
    String message = e2e.awaitEvent(pod, reason).path("message").asText();
    assertThat(E2e.gates(api.get(Kinds.POD, pod))).contains(Keys.POD_GROUP_GATE);
    return message;
  }

  /** Gives a group the finalizer that Kubernetes gives a native one. */
  void protect(Field group) {
    api.patch(groupKind, Meta.name(group), "metadata: {finalizers: [" + PROTECTION + "]}");
  }

  /** One pass of Kubernetes' protection controller. */
  void unprotectUnnamed() {
    for (Field group : groups()) {
      if (Meta.isTerminating(group)
          && fields(api.list(Kinds.POD, Keys.GROUP + "=" + Meta.name(group))).stream()
              .allMatch(Pods::isFinished)) {
        api.tryPatch(
            groupKind,
            Meta.name(group),
            "metadata: {uid: '" + Meta.uid(group) + "', finalizers: []}");
      }
    }
  }

  static boolean isHeld(JsonNode pod) {
    return E2e.gates(pod).contains(Keys.POD_GROUP_GATE);
  }

  static List<Field> fields(List<JsonNode> objects) {
    return objects.stream().map(Field::of).toList();
  }
}
