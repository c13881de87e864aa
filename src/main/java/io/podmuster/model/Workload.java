package io.podmuster.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/**
 * One object, of any kind, reduced to the pods it will make. An object that holds several workloads
 * yields one for each, and one that makes no pods, such as a PodGroup, has no pod sets.
 */
public final class Workload {
  /** What the operator names after the object. */
  public enum NameUse {
    OBJECTS,
    HOSTS,
    SERVICES
  }

  public enum Elasticity {
    FIXED,
    /** The job may be given more pods later. */
    MAY_GROW,
    /** A controller adds and removes pods, down to each set's {@link PodSet#least}. */
    AUTOSCALED
  }

  /**
   * The runtime that a workload was made from, or that it is itself.
   *
   * @param certain false if the workload may run from an older copy that could not be read
   */
  public record UsedRuntime(Field object, boolean certain) {}

  private final WorkloadKind definition;
  private final Field object;
  private final String namespace;
  private final WorkloadKind runner;
  private final Field body;
  private List<PodSet> podSets;
  private boolean firstPart = true;
  private NameUse nameUse = NameUse.OBJECTS;
  private Elasticity elasticity = Elasticity.FIXED;
  private ToLongFunction<Gang> neededToBegin = gang -> 0;
  private Optional<UsedRuntime> runtime = Optional.empty();
  private Optional<Field> queueLabels = Optional.empty();
  private Optional<Field> queue = Optional.empty();
  private OperatorGroups operatorGroups = OperatorGroups.NONE;
  private List<Domain> domains = List.of();
  private List<Field> wrappedWith = List.of();

  Workload(
      WorkloadKind definition,
      Field object,
      String namespace,
      WorkloadKind runner,
      Field body,
      List<PodSet> podSets) {
    this.definition = definition;
    this.object = object;
    this.namespace = namespace;
    this.runner = runner;
    this.body = body;
    this.podSets = List.copyOf(podSets);
  }

  private Workload changed(Consumer<Workload> change) {
    Workload copy = new Workload(definition, object, namespace, runner, body, podSets);
    copy.firstPart = firstPart;
    copy.nameUse = nameUse;
    copy.elasticity = elasticity;
    copy.neededToBegin = neededToBegin;
    copy.runtime = runtime;
    copy.queueLabels = queueLabels;
    copy.queue = queue;
    copy.operatorGroups = operatorGroups;
    copy.domains = domains;
    copy.wrappedWith = wrappedWith;
    change.accept(copy);
    return copy;
  }

  Workload asLaterPart() {
    return changed(copy -> copy.firstPart = false);
  }

  public Workload withPodSets(List<PodSet> sets) {
    return changed(copy -> copy.podSets = List.copyOf(sets));
  }

  /** Changes the members' templates. Sets that share one go on sharing it. */
  public Workload withMemberTemplates(UnaryOperator<Field> change) {
    IdentityHashMap<JsonNode, Field> changed = new IdentityHashMap<>();
    return withPodSets(
        Lists.map(
            podSets,
            set ->
                set.member()
                    ? set.withTemplate(
                        changed.computeIfAbsent(
                            set.template().node(), unused -> change.apply(set.template())))
                    : set));
  }

  public Workload naming(NameUse use) {
    return changed(copy -> copy.nameUse = use);
  }

  public Workload with(Elasticity value) {
    return changed(copy -> copy.elasticity = value);
  }

  public Workload withNeededToBegin(ToLongFunction<Gang> pods) {
    return changed(copy -> copy.neededToBegin = pods);
  }

  public Workload with(UsedRuntime value) {
    return changed(copy -> copy.runtime = Optional.of(value));
  }

  /**
   * Kueue reads its labels from this map alone, which the operator copies to the object that is
   * queued.
   */
  public Workload withQueueLabels(Field labels) {
    return changed(copy -> copy.queueLabels = Optional.of(labels));
  }

  /** Kueue reads the queue's name here, and not from the object's own label. */
  public Workload withQueue(Field label) {
    return changed(copy -> copy.queue = Optional.of(label));
  }

  public Workload with(OperatorGroups value) {
    return changed(copy -> copy.operatorGroups = value);
  }

  public Workload withDomains(List<Domain> value) {
    return changed(copy -> copy.domains = List.copyOf(value));
  }

  /** It is one of these objects, which a wrapper creates together. */
  public Workload wrappedAmong(List<Field> components) {
    return changed(copy -> copy.wrappedWith = components);
  }

  /** Kueue then admits all its pods at once, whatever its kind. */
  public boolean isQueuedByWrapper() {
    return !wrappedWith.isEmpty() && queue().isPresent() && !queue().path().isWithin(object.path());
  }

  /** An object that the same wrapper creates. */
  public Optional<Field> component(Kind kind, String name) {
    return Lists.first(wrappedWith, each -> kind.describes(each) && Meta.name(each).equals(name));
  }

  /** The kind of the submitted object. */
  public Kind kind() {
    return definition.api();
  }

  public WorkloadKind definition() {
    return definition;
  }

  /** The submitted object. */
  public Field object() {
    return object;
  }

  public String namespace() {
    return namespace;
  }

  /** The kind that runs the pods, such as Job for a CronJob. */
  public Kind shape() {
    return runner.api();
  }

  /** What is known of the {@link #shape}. */
  public WorkloadKind runner() {
    return runner;
  }

  /**
   * An object of the {@link #shape}, with {@code metadata} and {@code spec}. Its paths lead into
   * {@link #object}.
   */
  public Field body() {
    return body;
  }

  /** The spec of {@link #body}. */
  public Field spec() {
    return body.get("spec");
  }

  public boolean is(Kind other) {
    return kind().equals(other);
  }

  public boolean hasShape(Kind other) {
    return shape().equals(other);
  }

  /** The object's name; its {@code generateName} while it has none. */
  public String name() {
    return Meta.nameOrPrefix(object);
  }

  /** Whether this is the only workload of its object, or the first of several. */
  public boolean speaksForObject() {
    return firstPart;
  }

  public List<PodSet> podSets() {
    return podSets;
  }

  /** The pod sets that can belong to a gang. */
  public List<PodSet> members() {
    return Lists.filter(podSets, PodSet::member);
  }

  public Optional<PodSet> podSet(String role) {
    return Lists.first(podSets, set -> set.role().equals(role));
  }

  /** Each template once, even if two pod sets share it. */
  public List<Field> templates() {
    Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>(podSets.size()));
    List<Field> templates = new ArrayList<>(podSets.size());
    for (PodSet set : podSets) {
      if (set.template().isPresent() && seen.add(set.template().node())) {
        templates.add(set.template());
      }
    }
    return templates;
  }

  /** The templates of the Jobs that lie between the {@link #body} and the pods. */
  public List<Field> jobTemplates() {
    return Lists.map(Lists.filter(podSets, this::hasJobTemplate), PodSet::controller);
  }

  public boolean hasJobTemplate(PodSet set) {
    return set.controller().isPresent() && !set.controller().path().equals(body.path());
  }

  public NameUse nameUse() {
    return nameUse;
  }

  public Elasticity elasticity() {
    return elasticity;
  }

  /**
   * How many pods of a gang the program waits for before it does any work; 0 where that is not
   * known.
   */
  public long neededToBegin(Gang gang) {
    return neededToBegin.applyAsLong(gang);
  }

  /** Whether this is a runtime, which each workload that uses it may still change. */
  public boolean isRuntime() {
    return definition.purpose() == WorkloadKind.Purpose.RUNTIME;
  }

  /** Whether it takes its pods from a runtime, known or not. */
  public boolean usesRuntime() {
    return definition.runtimeUse().isPresent();
  }

  /** Whether the field is one of those whose values replace the runtime's. */
  public boolean overridesWith(Field field) {
    return definition
        .runtimeUse()
        .filter(use -> field.path().isWithin(use.overrides()))
        .isPresent();
  }

  /** Whether the field is one of those that are merged into the runtime's. */
  public boolean patchesWith(Field field) {
    return definition.runtimeUse().filter(use -> field.path().isWithin(use.patches())).isPresent();
  }

  public Optional<UsedRuntime> runtime() {
    return runtime;
  }

  public Optional<Field> queueLabels() {
    return queueLabels;
  }

  /** The label that names a Kueue queue, where Kueue reads it; absent if there is none. */
  public Field queue() {
    return queue.orElseGet(
        () ->
            queueLabels
                .map(labels -> labels.key(KueueKeys.QUEUE_NAME))
                .orElseGet(() -> object.label(KueueKeys.QUEUE_NAME)));
  }

  public OperatorGroups operatorGroups() {
    return operatorGroups;
  }

  /** The topology domains that its operator keeps pods within. */
  public List<Domain> domains() {
    return domains;
  }

  public List<Domain> domainsOf(PodSet set) {
    return Lists.filter(domains, domain -> domain.roles().contains(set.role()));
  }

  /**
   * Whether the set's pods get no group from this workload, whatever level their label asks for:
   * they name a gang of bare pods, or their kind is only judged.
   */
  public boolean leavesUngrouped(PodSet set) {
    Field template = set.template();
    return runner.has(Trait.ONCE_UNKNOWN)
        && (!runner.identifiesPods()
            || !template
                .label(Keys.GANG_NAME)
                .textOr(KueueKeys.podGroupName(template).text())
                .isEmpty());
  }

  /** Whether its pods are left to their operator, or to the children that it makes. */
  public boolean isOnlyJudged() {
    return runner.isOnlyJudged();
  }

  /** Whether it names a controller other than its kind's own, such as MultiKueue. */
  public boolean isManagedByAnother() {
    Field spec = object.get("spec");
    String manager =
        spec.get("managedBy")
            .or(spec.get("runPolicy", "managedBy"))
            .or(spec().get("managedBy"))
            .text();
    return !manager.isEmpty()
        && !manager.equals(definition.manager())
        && !manager.equals(runner.manager());
  }
}
