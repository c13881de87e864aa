package io.podmuster.model;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.settings.Settings;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What holds for every object of a kind. What varies by object is on the {@link Workload} and its
 * {@link PodSet}s, where the adapter puts it. Only the API kind and the adapter are required.
 */
public final class WorkloadKind implements Contribution {
  public enum Purpose {
    RUNS_PODS,
    /** Describes pods that other objects run and may still patch, as a training runtime does. */
    RUNTIME,
    /** A scheduler's description of a group. It has no pods of its own. */
    GROUP,
    /** Runs pods, but only the rule {@code queue.required} looks at it. */
    ONLY_FOR_QUEUES
  }

  /** Whether a workload is several copies of a set of pods, each of which can be a gang. */
  public enum Replicas {
    NONE,
    /** Each replica holds every role, as a leader with its workers. */
    OF_ALL_ROLES,
    /** Each role has replicas of its own. */
    OF_EACH_ROLE
  }

  /** How Kueue holds a workload back until it has quota. */
  public enum KueueHold {
    UNKNOWN,
    SUSPENDS,
    GATES_PODS_TOGETHER,
    GATES_PODS_SINGLY;

    public boolean gatesPods() {
      return this == GATES_PODS_TOGETHER || this == GATES_PODS_SINGLY;
    }
  }

  /**
   * Recognises a kind's pods. Group names follow from the answer, so it must never change for a
   * pod.
   */
  @FunctionalInterface
  public interface Identifier {
    /** Empty for a pod of another kind. */
    Optional<Membership> identify(WorkloadKind kind, Field pod);
  }

  private final Kind api;
  private final Adapter adapter;
  private Purpose purpose = Purpose.RUNS_PODS;
  private Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private List<String> shortNames = List.of();
  private Optional<JsonPointer> scalePath = Optional.empty();
  private FieldTypes fieldTypes = FieldTypes.ANY;
  private Consumer<ObjectNode> defaults = object -> {};
  private Function<Workload, List<NameLimit>> nameLimits = workload -> List.of();
  private Lifecycle lifecycle = Lifecycle.USUAL;
  private List<Kind> children = List.of();
  private Optional<Identifier> identifier = Optional.empty();
  private String fingerprint = "";
  private String manager = "";
  private Optional<Level> defaultLevel = Optional.empty();
  private List<String> nameLabels = List.of();
  private Replicas replicas = Replicas.NONE;
  private Resizing resizing = Resizing.NONE;
  private KueueHold kueueHold = KueueHold.UNKNOWN;
  private Optional<OwnGroups> ownGroups = Optional.empty();
  private Optional<Offloading> offloading = Optional.empty();
  private Optional<RuntimeUse> runtimeUse = Optional.empty();
  private BiPredicate<String, Submission> operatorAccount = (user, child) -> false;

  public WorkloadKind(Kind api, Adapter adapter) {
    this.api = api;
    this.adapter = adapter;
  }

  /** A kind of PodGroup. */
  public static WorkloadKind ofGroups(Kind api) {
    return new WorkloadKind(api, submission -> List.of(submission.workload(List.of())))
        .withPurpose(Purpose.GROUP)
        .with(Trait.KNOWN_TEMPLATES)
        .withShortNames("pg")
        .withFieldTypes(FieldTypes.POD_GROUP);
  }

  private WorkloadKind changed(Consumer<WorkloadKind> change) {
    WorkloadKind copy = new WorkloadKind(api, adapter);
    copy.purpose = purpose;
    copy.traits = EnumSet.copyOf(traits);
    copy.shortNames = shortNames;
    copy.scalePath = scalePath;
    copy.fieldTypes = fieldTypes;
    copy.defaults = defaults;
    copy.nameLimits = nameLimits;
    copy.lifecycle = lifecycle;
    copy.children = children;
    copy.identifier = identifier;
    copy.fingerprint = fingerprint;
    copy.manager = manager;
    copy.defaultLevel = defaultLevel;
    copy.nameLabels = nameLabels;
    copy.replicas = replicas;
    copy.resizing = resizing;
    copy.kueueHold = kueueHold;
    copy.ownGroups = ownGroups;
    copy.offloading = offloading;
    copy.runtimeUse = runtimeUse;
    copy.operatorAccount = operatorAccount;
    change.accept(copy);
    return copy;
  }

  public WorkloadKind withPurpose(Purpose value) {
    return changed(copy -> copy.purpose = value);
  }

  public WorkloadKind with(Trait... more) {
    return changed(copy -> copy.traits.addAll(List.of(more)));
  }

  /** The short names that kubectl takes. */
  /** The value of {@code managedBy} that names the kind's own controller. */
  public WorkloadKind withManager(String name) {
    return changed(copy -> copy.manager = name);
  }

  /** The labels in which its controller writes the object's name on every pod. */
  public WorkloadKind withNameLabels(String... keys) {
    return changed(copy -> copy.nameLabels = List.of(keys));
  }

  /**
   * For a kind whose pods always work together: its level in a namespace where gangs are the
   * default.
   */
  public WorkloadKind withDefaultLevel(Level level) {
    return changed(copy -> copy.defaultLevel = Optional.of(level));
  }

  public WorkloadKind withShortNames(String... names) {
    return changed(copy -> copy.shortNames = List.of(names));
  }

  /** The field that the scale subresource writes, as a JSON pointer. */
  public WorkloadKind withScale(String pointer) {
    return changed(copy -> copy.scalePath = Optional.of(JsonPointer.compile(pointer)));
  }

  public WorkloadKind withFieldTypes(FieldTypes types) {
    return changed(copy -> copy.fieldTypes = types);
  }

  /** Gives an object from a file the defaults that it has by the time a webhook sees it. */
  public WorkloadKind withDefaults(Consumer<ObjectNode> fill) {
    return changed(copy -> copy.defaults = fill);
  }

  public WorkloadKind withNameLimits(Function<Workload, List<NameLimit>> limits) {
    return changed(copy -> copy.nameLimits = limits);
  }

  public WorkloadKind withLifecycle(Lifecycle value) {
    return changed(copy -> copy.lifecycle = value);
  }

  /** The kinds that it makes on the way to its pods. Owner chains follow from these. */
  public WorkloadKind withChildren(Kind... kinds) {
    return changed(copy -> copy.children = List.of(kinds));
  }

  /** Only for a kind that runs pods itself, and not through a child that is a workload too. */
  public WorkloadKind withPods(Identifier pods) {
    return changed(copy -> copy.identifier = Optional.of(pods));
  }

  /**
   * For a kind whose way of identifying pods can change between two starts. See {@link
   * RecordedMembership}.
   */
  public WorkloadKind withFingerprint(String value) {
    return changed(copy -> copy.fingerprint = value);
  }

  public WorkloadKind withReplicas(Replicas value) {
    return changed(copy -> copy.replicas = value);
  }

  public WorkloadKind withResizing(Resizing value) {
    return changed(copy -> copy.resizing = value);
  }

  public WorkloadKind withKueueHold(KueueHold value) {
    return changed(copy -> copy.kueueHold = value);
  }

  public WorkloadKind withOwnGroups(OwnGroups value) {
    return changed(copy -> copy.ownGroups = Optional.of(value));
  }

  /** Without this, its pods cannot be sent to a remote site. */
  public WorkloadKind withOffloading(Offloading value) {
    return changed(copy -> copy.offloading = Optional.of(value));
  }

  public WorkloadKind withRuntimeUse(RuntimeUse value) {
    return changed(copy -> copy.runtimeUse = Optional.of(value));
  }

  /**
   * Tells whether a user who writes a child of this kind is its operator, where the settings do not
   * say so.
   */
  public WorkloadKind withOperatorAccount(BiPredicate<String, Submission> test) {
    return changed(copy -> copy.operatorAccount = test);
  }

  public Kind api() {
    return api;
  }

  Adapter adapter() {
    return adapter;
  }

  public Purpose purpose() {
    return purpose;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public List<String> shortNames() {
    return shortNames;
  }

  public Optional<JsonPointer> scalePath() {
    return scalePath;
  }

  public FieldTypes fieldTypes() {
    return fieldTypes;
  }

  public void fillDefaults(ObjectNode object) {
    defaults.accept(object);
  }

  public List<NameLimit> nameLimits(Workload workload) {
    return nameLimits.apply(workload);
  }

  public Lifecycle lifecycle() {
    return lifecycle;
  }

  public List<Kind> children() {
    return children;
  }

  /** This kind, and those of its children that belong to the same API group. */
  public List<Kind> ownKinds() {
    return Lists.concat(
        List.of(api), Lists.filter(children, child -> child.group().equals(api.group())));
  }

  public boolean identifiesPods() {
    return identifier.isPresent();
  }

  /** Whether Podmuster treats its pods and children as it would if it did not know the kind. */
  public boolean isOnlyJudged() {
    return has(Trait.ONCE_UNKNOWN) && !identifiesPods();
  }

  Optional<Membership> identify(Field pod) {
    return identifier
        .flatMap(pods -> pods.identify(this, pod))
        .filter(member -> !has(Trait.ONCE_UNKNOWN) || pod.label(Keys.OFFLOAD).isAbsent());
  }

  /** Empty for a built-in kind. */
  public Optional<Level> defaultLevel() {
    return defaultLevel;
  }

  public String manager() {
    return manager;
  }

  public List<String> nameLabels() {
    return nameLabels;
  }

  public String fingerprint() {
    return fingerprint;
  }

  public Replicas replicas() {
    return replicas;
  }

  public Resizing resizing() {
    return resizing;
  }

  public KueueHold kueueHold() {
    return kueueHold;
  }

  /** Whether the settings say that its controller makes a group for every workload. */
  public boolean alwaysMakesGroups(Settings settings) {
    return ownGroups.filter(own -> own.always().test(settings)).isPresent();
  }

  public Optional<OwnGroups> ownGroups() {
    return ownGroups;
  }

  public Optional<Offloading> offloading() {
    return offloading;
  }

  public Optional<RuntimeUse> runtimeUse() {
    return runtimeUse;
  }

  public boolean isOperator(String user, Submission child) {
    return operatorAccount.test(user, child);
  }

  /** Whether each replica has groups of its own at this level. */
  public boolean isPerReplica(Level level) {
    return switch (replicas) {
      case NONE -> false;
      case OF_ALL_ROLES -> level != Level.WORKLOAD;
      case OF_EACH_ROLE -> level == Level.REPLICA;
    };
  }

  /** Whether a group at this level holds pods of only one role. */
  public boolean isPerRole(Level level) {
    return level == Level.ROLE || (level == Level.REPLICA && replicas == Replicas.OF_EACH_ROLE);
  }

  /**
   * Whether a group at this level holds one revision. A group of all replicas cannot, since a
   * rollout replaces them one at a time.
   */
  public boolean isPerRevision(Level level) {
    return has(Trait.GROUP_PER_REVISION) && (replicas == Replicas.NONE || isPerReplica(level));
  }

  /** The pod's controller reference, if it is to an object of this kind. */
  public Optional<Field> controllerOf(Field pod) {
    return Optional.of(ownerOf(pod)).filter(api::describes);
  }

  /** The owner reference that leads from a pod, or an object above it, towards this kind. */
  public Field ownerOf(Field object) {
    return has(Trait.OWNS_WITHOUT_CONTROLLING)
        ? Lists.first(object.get("metadata", "ownerReferences").items(), api::describes)
            .orElseGet(() -> Meta.controller(object))
        : Meta.controller(object);
  }

  @Override
  public String toString() {
    return api.name();
  }
}
