package io.podmuster.gate.plan;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Overview;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.model.Level;
import io.podmuster.model.Registry;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Admit;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Provider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A namespace in memory, in which decisions are carried out. New pods pass admission, and Jobs,
 * StatefulSets and Deployments get their first pods; nothing else happens by itself.
 */
final class World implements ClusterView, PlayedOperators.Store {
  static final String PROTECTION = "scheduling.k8s.io/podgroup-protection";

  private final Map<Kind, SortedMap<String, Field>> objects = new HashMap<>();
  private final Set<Kind> unserved = new HashSet<>();
  private final Set<Kind> failing = new HashSet<>();
  private final String nativeVersion;
  private int clock;

  /** Every write and release so far. */
  final List<Action> writes = new ArrayList<>();

  Settings settings = Settings.DEFAULTS;
  Registry registry = REGISTRY;

  World() {
    this("v1beta1");
  }

  World(String nativeVersion) {
    this.nativeVersion = nativeVersion;
  }

  /** A copy that does not follow this world, as a lagging cache does not. */
  World copy() {
    World copy = new World(nativeVersion);
    objects.forEach((kind, named) -> copy.objects.put(kind, new TreeMap<>(named)));
    return copy;
  }

  /** Catches up with another world in one kind. */
  void learn(Kind kind, World truth) {
    objects.put(kind, new TreeMap<>(truth.of(kind)));
  }

  Field run(String yaml, Level level, Provider provider) {
    return new PlayedOperators(this).run(GangSample.expand(yaml, level, provider));
  }

  @Override
  public Field create(JsonNode manifest) {
    Kind kind = registry.kindOf(Field.of(manifest)).orElseThrow();
    ObjectNode object = manifest.deepCopy();
    object.withObjectProperty("metadata").put("namespace", Fixtures.NAMESPACE);
    if (kind.equals(Kinds.POD)) {
      object = (ObjectNode) Admit.created(object, registry).node();
    }
    object.withObjectProperty("metadata").put("uid", "uid-" + ++clock);
    if (kind.equals(Native.POD_GROUP)) {
      object.withObjectProperty("metadata").putArray("finalizers").add(PROTECTION);
    }
    assertThat(of(kind)).doesNotContainKey(Meta.name(Field.of(object)));
    Field stored = store(kind, object);
    control(kind, stored);
    return stored;
  }

  private void control(Kind kind, Field object) {
    Field spec = object.get("spec");
    if (kind.equals(Kinds.DEPLOYMENT)) {
      addReplicaSet(object, "h1", spec.get("replicas").numberOr(1));
    } else if (Set.of(Kinds.JOB, Kinds.STATEFUL_SET, Kinds.REPLICA_SET).contains(kind)) {
      long count =
          Math.min(
              spec.get("parallelism").or(spec.get("replicas")).numberOr(1),
              spec.get("completions").numberOr(Long.MAX_VALUE));
      boolean ordered =
          kind.equals(Kinds.STATEFUL_SET) && !spec.get("podManagementPolicy").is("Parallel");
      LongStream.range(0, ordered ? 1 : count)
          .forEach(i -> addPod(object, i + spec.get("ordinals", "start").numberOr(0)));
    }
  }

  Field addReplicaSet(Field deployment, String hash, long replicas) {
    ObjectNode spec =
        Json.object()
            .put("replicas", replicas)
            .set(
                "template",
                PlayedOperators.labelled(
                    deployment.get("spec", "template"), Map.of("pod-template-hash", hash)));
    return create(
        PlayedOperators.child(
            deployment, Kinds.REPLICA_SET, Meta.name(deployment) + "-" + hash, Field.of(spec)));
  }

  Field addPod(Field owner, long index) {
    Map<String, String> labels =
        owner.get("spec", "completionMode").is("Indexed")
            ? Map.of("batch.kubernetes.io/job-completion-index", "" + index)
            : Map.of();
    return create(
        PlayedOperators.pod(
            owner, Meta.name(owner) + "-" + index, owner.get("spec", "template"), labels));
  }

  /** Applies a merge patch. */
  Field edit(Kind kind, String name, String patch) {
    return merge(kind, name, Fixtures.tree(patch));
  }

  private Field merge(Kind kind, String name, JsonNode patch) {
    assertThat(of(kind)).containsKey(name);
    return store(kind, merged(read(kind, name).node(), patch));
  }

  private static ObjectNode merged(JsonNode target, JsonNode patch) {
    ObjectNode result = target.isObject() ? target.deepCopy() : Json.object();
    for (Map.Entry<String, JsonNode> member : patch.properties()) {
      JsonNode value = member.getValue();
      if (value.isNull()) {
        result.remove(member.getKey());
      } else {
        result.set(
            member.getKey(),
            value.isObject() ? merged(result.path(member.getKey()), value) : value);
      }
    }
    return result;
  }

  private Field store(Kind kind, ObjectNode object) {
    object.withObjectProperty("metadata").put("resourceVersion", "" + ++clock);
    Field stored = Field.of(object);
    if (Meta.isTerminating(stored) && stored.get("metadata", "finalizers").items().isEmpty()) {
      of(kind).remove(Meta.name(stored));
    } else {
      of(kind).put(Meta.name(stored), stored);
    }
    return stored;
  }

  /** Deletes one object, which a finalizer keeps as terminating. Its dependants stay. */
  void delete(Kind kind, String name) {
    edit(kind, name, "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}");
  }

  void deleteAll(Kind... kinds) {
    Stream.of(kinds).forEach(kind -> all(kind).forEach(object -> delete(kind, Meta.name(object))));
  }

  /** Gives these pods a node, or every active pod if none is named. */
  void place(String... pods) {
    (pods.length > 0
            ? Stream.of(pods)
            : all(Kinds.POD).stream().filter(SiblingPods::isActive).map(Meta::name))
        .forEach(pod -> edit(Kinds.POD, pod, "spec: {nodeName: n}"));
  }

  void finish(String phase, String... pods) {
    Stream.of(pods).forEach(pod -> edit(Kinds.POD, pod, "status: {phase: %s}".formatted(phase)));
  }

  /** The kind is served, and none of its objects can be read. */
  void failToList(Kind kind) {
    failing.add(kind);
  }

  void stopServing(Kind kind) {
    unserved.add(kind);
  }

  /** Carries out a step, unless its precondition fails. Returns whether it did. */
  boolean perform(GroupKey key, Action action) {
    if (action instanceof Action.Create create
        && read(create.kind(), Meta.name(Field.of(create.object()))).isAbsent()) {
      create(create.object());
    } else if (action instanceof Action.Patch patch
        && (patch.patch().at("/metadata/uid").isTextual()
            ? isSame(patch.kind(), patch.object())
            : isUnchanged(patch.kind(), patch.object()))) {
      merge(patch.kind(), Meta.name(patch.object()), patch.patch());
    } else if (action instanceof Action.Unprotect unprotect
        && isUnchanged(key.kind(), unprotect.group())) {
      merge(key.kind(), key.name(), unprotect.patch());
    } else if (action instanceof Action.Delete delete && isSame(key.kind(), delete.group())) {
      delete(key.kind(), key.name());
    } else if (action instanceof Action.Release release && isSame(Kinds.POD, release.pod())) {
      ObjectNode patch = release.patch();
      ArrayNode gates = patch.withObjectProperty("spec").putArray("schedulingGates");
      Pods.gates(read(Kinds.POD, Meta.name(release.pod()))).stream()
          .filter(gate -> !gate.equals(Keys.POD_GROUP_GATE))
          .forEach(gate -> gates.addObject().put("name", gate));
      merge(Kinds.POD, Meta.name(release.pod()), patch);
    } else {
      return false;
    }
    return writes.add(action);
  }

  private boolean isSame(Kind kind, Field object) {
    return Meta.uid(read(kind, Meta.name(object))).equals(Meta.uid(object));
  }

  private boolean isUnchanged(Kind kind, Field object) {
    return Meta.resourceVersion(read(kind, Meta.name(object))).equals(Meta.resourceVersion(object));
  }

  /** Plays Kubernetes' protection controller: a terminating native group goes with its last pod. */
  void collectProtected() {
    for (Field group : all(Native.POD_GROUP)) {
      if (Meta.isTerminating(group)
          && all(Kinds.POD).stream()
              .noneMatch(
                  pod ->
                      !Pods.isFinished(pod)
                          && Provider.KUBERNETES
                              .scheduler()
                              .groupNameOn(pod)
                              .is(Meta.name(group)))) {
        edit(Native.POD_GROUP, Meta.name(group), "metadata: {finalizers: []}");
      }
    }
  }

  List<GroupKey> keys() {
    return Stream.concat(
            all(Kinds.POD).stream().flatMap(pod -> GroupKey.concerning(pod, registry).stream()),
            Stream.of(Provider.values())
                .flatMap(
                    provider ->
                        groups(provider).stream()
                            .map(
                                group ->
                                    new GroupKey(
                                        provider.scheduler(),
                                        Fixtures.NAMESPACE,
                                        Meta.name(group)))))
        .distinct()
        .toList();
  }

  List<Action> decide(GroupKey key) {
    Roster roster = new Roster(key, registry);
    all(Kinds.POD).forEach(pod -> roster.update(Meta.name(pod), pod));
    return Decider.decide(new GroupSnapshot(roster, new Context(registry, settings, this)));
  }

  /** Decides and acts until nothing changes, and returns what is then left to say. */
  List<String> settle() {
    for (int round = 0; round < 50; round++) {
      int before = writes.size();
      collectProtected();
      SortedSet<String> notices = new TreeSet<>();
      for (GroupKey key : keys()) {
        for (Action action : decide(key)) {
          if (!perform(key, action) && action instanceof Action.Notice notice) {
            notices.add(notice.reason() + ": " + notice.message().replace(key.name(), "G"));
          }
        }
      }
      if (writes.size() == before) {
        return List.copyOf(notices);
      }
    }
    throw new AssertionError("never settles; last wrote " + writes.get(writes.size() - 1));
  }

  List<Field> all(Kind kind) {
    return List.copyOf(of(kind).values());
  }

  List<Field> groups(Provider provider) {
    return all(provider.podGroupKind());
  }

  /** Settles, and returns the minimum of each group, the smallest first. */
  List<Long> minimums(Provider provider) {
    settle();
    return groups(provider).stream()
        .map(group -> provider.scheduler().minimumOf(group).numberOr(0))
        .sorted()
        .toList();
  }

  /** Settles, and returns the only group. */
  Field group(Provider provider) {
    settle();
    assertThat(groups(provider)).hasSize(1);
    return groups(provider).get(0);
  }

  List<String> held() {
    return all(Kinds.POD).stream()
        .filter(pod -> Pods.hasGate(pod, Keys.POD_GROUP_GATE))
        .map(Meta::name)
        .toList();
  }

  private SortedMap<String, Field> of(Kind kind) {
    return objects.computeIfAbsent(kind, unused -> new TreeMap<>());
  }

  @Override
  public Field read(Kind kind, String name) {
    return of(kind).getOrDefault(name, Field.ABSENT);
  }

  @Override
  public List<Field> pods(String label, String value, int count) {
    return all(Kinds.POD).stream().filter(pod -> pod.label(label).is(value)).toList();
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    if (unserved.contains(kind)) {
      return new Lookup.Unknown("the cluster does not serve " + kind.resource());
    }
    if (failing.contains(kind)) {
      return new Lookup.Unknown(kind.resource() + " cannot be listed");
    }
    return read(kind, name).isPresent() ? new Lookup.Found(read(kind, name)) : new Lookup.Absent();
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    assertThat(kind.namespaced()).as("a decision must not list " + kind).isFalse();
    return Optional.of(all(kind));
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    return Lists.filter(all(kind), object -> key.apply(object).equals(value));
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return new Overview.Memo().get(overview, () -> Optional.of(all(overview.kind())));
  }

  @Override
  public Served serves(Kind kind) {
    return unserved.contains(kind) ? Served.NO : Served.YES;
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return Optional.of(
        kind.group().equals("scheduling.k8s.io") ? nativeVersion : kind.versions().get(0));
  }

  /** Adds a worker to a RayCluster as KubeRay labels it. A host of -1 is a replica of one pod. */
  Field addRayWorker(String group, int replica, int host) {
    Field cluster = read(Ray.RAY_CLUSTER, "w");
    Field spec =
        Lists.first(
                cluster.get("spec", "workerGroupSpecs").items(),
                each -> each.get("groupName").is(group))
            .orElseThrow();
    Map<String, String> labels = new HashMap<>();
    spec.get("labels").entries().forEach((key, value) -> labels.put(key, value.text()));
    labels.put("ray.io/node-type", "worker");
    labels.put("ray.io/group", group);
    labels.put("ray.io/worker-group-replica-index", "" + replica);
    if (host >= 0) {
      labels.put("ray.io/worker-group-replica-name", group + "-r" + replica);
      labels.put("ray.io/replica-host-index", "" + host);
    }
    String name = "w-%s-%d%s".formatted(group, replica, host < 0 ? "" : "-" + host);
    return create(PlayedOperators.pod(cluster, name, spec.get("template"), labels));
  }

  /** The pods of a role, in the order of their names. */
  String[] podsOf(String role) {
    return all(Kinds.POD).stream()
        .filter(pod -> pod.label(Keys.ROLE).is(role))
        .map(Meta::name)
        .toArray(String[]::new);
  }

  /** Deletes a pod and brings it back as its controller would: gated, and without a node. */
  void replace(String name) {
    ObjectNode pod = read(Kinds.POD, name).node().deepCopy();
    pod.remove("status");
    pod.withObjectProperty("spec").remove("nodeName");
    pod.withObject("/metadata/labels").remove(Keys.RANK);
    delete(Kinds.POD, name);
    create(pod);
  }

  /**
   * Creates the documents in their order. An owner reference needs only the kind and name of an
   * earlier one.
   */
  void load(String yaml) {
    List<Field> created = new ArrayList<>();
    for (Field document : Fixtures.documents(yaml)) {
      for (Field reference : document.get("metadata", "ownerReferences").items()) {
        Field owner =
            Lists.first(
                    created,
                    each ->
                        reference.get("kind").is(each.get("kind").text())
                            && reference.get("name").is(Meta.name(each)))
                .orElseThrow(() -> new AssertionError("no earlier document is " + reference));
        ((ObjectNode) reference.node())
            .put("apiVersion", owner.get("apiVersion").text())
            .put("uid", Meta.uid(owner))
            .putIfAbsent("controller", BooleanNode.TRUE);
      }
      created.add(create(document.node()));
    }
  }
}
