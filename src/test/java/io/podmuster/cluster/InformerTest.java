package io.podmuster.cluster;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InformerTest {
  private static final Optional<String> V1 = Optional.of("v1");

  /** Room for some sixty of the objects below. */
  private final CacheBudget budget = new CacheBudget(20_000);

  private final Informer ranges = synced(Kinds.LIMIT_RANGE);
  private final List<String> heard = new ArrayList<>();

  private Informer synced(Kind kind) {
    Informer informer = new Informer(Selection.of(kind), budget, REGISTRY);
    informer.enter(Informer.State.SYNCED, V1);
    return informer;
  }

  private static ReceivedObject item(String namespace, String name) {
    String yaml =
        "{apiVersion: v1, kind: K, metadata: {namespace: '%s', name: %s, uid: %1$s-%2$s}}";
    return new ReceivedObject(Field.of(Fixtures.tree(yaml.formatted(namespace, name))), false);
  }

  private static List<ReceivedObject> items(String namespace, int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> item(namespace, "n" + i)).toList();
  }

  private static void add(Informer informer, List<ReceivedObject> items) {
    items.forEach(item -> informer.namespaces().put(item, true));
  }

  private void list(List<ReceivedObject> items) {
    NamespaceCaches.Listing listing = ranges.namespaces().startListing();
    items.forEach(item -> listing.add(item, false));
    listing.finish();
  }

  private void listen() {
    ranges.subscribe(
        (before, after) ->
            heard.add((after.isPresent() ? "+" : "-") + Meta.name(after.or(before))));
    heard.clear();
  }

  @Test
  void theLargestNamespaceGivesWayWhoeverAddsTheLastObject() {
    Informer quiet = synced(Kinds.LOCAL_QUEUE);
    add(ranges, items("greedy", 0, 50));
    add(ranges, items("modest", 0, 5));
    assertThat(ranges.hasDropped("greedy")).isFalse();

    add(quiet, items("modest", 0, 30));

    assertThat(ranges.get("greedy", "n0")).isInstanceOf(Lookup.Unknown.class);
    assertThat(ranges.get("greedy", "none")).isInstanceOf(Lookup.Unknown.class);
    assertThat(ranges.list("greedy")).isEmpty();
    assertThat(ranges.get("modest", "n0").found()).isPresent();
    assertThat(ranges.get("modest", "none").isAbsent()).isTrue();
    assertThat(quiet.list("modest").orElseThrow()).hasSize(30);
    assertThat(ranges.size().droppedNamespaces()).isEqualTo(1);
    assertThat(ranges.size().bytes() + quiet.size().bytes()).isLessThan(budget.limit());
  }

  @Test
  void aNamespaceCannotHideBySpreadingOverKinds() {
    add(ranges, items("modest", 0, 25));

    for (Kind kind : List.of(Kinds.LOCAL_QUEUE, Kinds.RESOURCE_CLAIM, JobSets.JOB_SET, Kinds.JOB)) {
      add(synced(kind), items("greedy", 0, 20));
    }

    assertThat(ranges.hasDropped("modest")).isFalse();
    assertThat(budget.roomToRefill()).isGreaterThan(-budget.limit() / 10);
  }

  @Test
  void objectsWithoutANamespaceGiveWayLast() {
    Informer classes = synced(Kinds.DEVICE_CLASS);
    add(classes, items("", 0, 55));

    add(ranges, items("team", 0, 30));

    assertThat(classes.get("any", "n0").found()).isPresent();
    assertThat(ranges.hasDropped("team")).isTrue();
  }

  @Test
  void aDroppedNamespaceLeavesTheIndexesAndIsStillHeardOf() {
    Index byNamespace = ranges.index("namespace", Meta::namespace);
    add(ranges, items("modest", 0, 2));
    add(ranges, items("greedy", 0, 100));
    listen();

    ranges.namespaces().put(item("greedy", "new"), true);
    ranges.namespaces().remove(item("greedy", "n1").object());

    assertThat(heard).containsExactly("+new", "-n1");
    assertThat(byNamespace.keys()).containsExactly("modest");
  }

  @Test
  void aDroppedNamespaceReturnsWithAListOnceItFits() {
    add(ranges, items("greedy", 0, 100));
    list(items("greedy", 0, 100));
    assertThat(ranges.namespaces().canRefill()).isFalse();
    items("greedy", 2, 100).forEach(item -> ranges.namespaces().remove(item.object()));
    assertThat(ranges.namespaces().canRefill()).isTrue();

    NamespaceCaches.Listing listing = ranges.namespaces().startListing();
    listing.add(item("greedy", "n0"), false);
    assertThat(ranges.get("greedy", "n1")).isInstanceOf(Lookup.Unknown.class);
    listing.add(item("greedy", "n1"), false);
    listen();
    listing.finish();

    assertThat(heard).containsExactlyInAnyOrder("+n0", "+n1");
    assertThat(ranges.get("greedy", "n1").found()).isPresent();
    assertThat(ranges.size().droppedNamespaces()).isZero();
  }

  @Test
  void aDroppedNamespaceThatIsEmptiedIsKnownAgainAtOnce() {
    add(ranges, items("greedy", 0, 100));

    items("greedy", 0, 100).forEach(item -> ranges.namespaces().remove(item.object()));

    assertThat(ranges.get("greedy", "n0").isAbsent()).isTrue();
    assertThat(ranges.size()).isEqualTo(new Informer.Size(0, 0, 0, 0));
  }

  @Test
  void aListReportsOnlyWhatDiffers() {
    add(ranges, items("team", 0, 3));
    listen();

    list(items("team", 1, 4));

    assertThat(heard).containsExactly("+n3", "-n0");
  }

  @Test
  void anObjectThatIsTooLargeIsUnknownAloneUntilItGoes() {
    add(ranges, items("team", 0, 2));

    ranges.namespaces().put(new ReceivedObject(item("team", "n0").object(), true), false);

    assertThat(ranges.get("team", "n0"))
        .isEqualTo(
            new Lookup.Unknown(
                "K team/n0 holds more than 200,000 JSON values, which is too many to read"));
    assertThat(ranges.get("team", "n1").found()).isPresent();
    assertThat(ranges.list("team")).isEmpty();
    assertThat(ranges.size().skipped()).isEqualTo(1);
    list(items("team", 1, 2));
    assertThat(ranges.get("team", "n0").isAbsent()).isTrue();
  }

  @Test
  void aPodPaysForTheRequestsThatTheGateRemembers() {
    Informer pods = synced(Kinds.POD);
    ReceivedObject pod = item("greedy", "wide");
    ObjectNode limits =
        ((ObjectNode) pod.object().node())
            .withArray("/spec/containers")
            .addObject()
            .withObject("/resources/limits");
    IntStream.range(0, 500).forEach(i -> limits.put("example.org/r" + i, "1"));

    pods.namespaces().put(pod, true);

    assertThat(pods.hasDropped("greedy")).isTrue();
  }

  @Test
  void everyByteIsGivenBack() {
    Informer pods = synced(Kinds.POD);
    List<ReceivedObject> members = items("team", 0, 6);
    members.forEach(
        pod ->
            ((ObjectNode) pod.object().node()).withObject("/metadata/labels").put(Keys.GROUP, "g"));
    long room = budget.roomToRefill();

    add(pods, members);
    members.forEach(pod -> pods.namespaces().put(pod, false));
    assertThat(pods.size().bytes()).isEqualTo(room - budget.roomToRefill()).isPositive();
    members.forEach(pod -> pods.namespaces().remove(pod.object()));

    assertThat(budget.roomToRefill()).isEqualTo(room);
  }
}
