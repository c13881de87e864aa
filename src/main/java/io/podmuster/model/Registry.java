package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.settings.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every kind and scheduler that one run of Podmuster knows. Watches, owner chains, webhook rules
 * and rights follow from it. Two kinds of one group and name are told apart by their versions.
 */
public final class Registry {
  private final List<Contribution> contributions;
  private final Map<Class<?>, List<?>> byType = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object> derived = new ConcurrentHashMap<>();
  private final Map<Kind, WorkloadKind> definitions = new LinkedHashMap<>();
  private final List<Kind> kinds;
  private final Map<String, List<Kind>> byName;
  private final Schedulers schedulers;

  /** The most special first: most operators' pods are also those of a Job or a StatefulSet. */
  private final List<WorkloadKind> identifying;

  public Registry(List<Integration> integrations) {
    contributions = integrations.stream().flatMap(each -> each.contributions().stream()).toList();
    for (WorkloadKind kind : all(WorkloadKind.class)) {
      if (definitions.put(kind.api(), kind) != null) {
        throw new IllegalArgumentException(kind + " is registered twice");
      }
    }
    schedulers = new Schedulers(all(GangScheduler.class));
    kinds =
        Stream.of(
                Kinds.OWN.stream(),
                contributions.stream().flatMap(Registry::kindIn),
                Kinds.OF_DEVICES_AND_QUEUES.stream())
            .flatMap(Function.identity())
            .distinct()
            .toList();
    byName = kinds.stream().collect(Collectors.groupingBy(Kind::name));
    identifying =
        definitions.values().stream()
            .filter(WorkloadKind::identifiesPods)
            .sorted(
                Comparator.comparing((WorkloadKind kind) -> kind.api().equals(Kinds.POD))
                    .thenComparing(kind -> kind.has(Trait.KUBERNETES_OWN)))
            .toList();
  }

  private static Stream<Kind> kindIn(Contribution contribution) {
    if (contribution instanceof WorkloadKind kind) {
      return kind.isOnlyJudged() ? kind.ownKinds().stream() : Stream.of(kind.api());
    }
    return contribution instanceof Integration.Consulted consulted
            && !Kinds.OF_DEVICES_AND_QUEUES.contains(consulted.kind())
        ? Stream.of(consulted.kind())
        : Stream.empty();
  }

  /** The contributions of one type, in the order of registration. */
  @SuppressWarnings("unchecked") // Each list was filtered by its key.
  public <T extends Contribution> List<T> all(Class<T> type) {
    List<?> known = byType.get(type);
    return (List<T>)
        (known != null
            ? known
            : byType.computeIfAbsent(
                type, unused -> contributions.stream().filter(type::isInstance).toList()));
  }

  /** A table that is worked out from the contributions, once for each type. */
  public <T> T derive(Class<T> type, Function<Registry, T> table) {
    Object known = derived.get(type);
    return type.cast(
        known != null ? known : derived.computeIfAbsent(type, unused -> table.apply(this)));
  }

  public Schedulers schedulers() {
    return schedulers;
  }

  /** Every kind that Podmuster reads or writes. */
  public List<Kind> kinds() {
    return kinds;
  }

  /** The kind of an object or owner reference, if it is known in that version. */
  public Optional<Kind> kindOf(Field object) {
    return kindOf(object.get("apiVersion").text(), object.get("kind").text());
  }

  public Optional<Kind> kindOf(String apiVersion, String name) {
    String group = Kind.groupOf(apiVersion);
    String version = apiVersion.substring(apiVersion.indexOf('/') + 1);
    for (Kind kind : byName.getOrDefault(name, List.of())) {
      if (kind.group().equals(group) && kind.versions().contains(version)) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  public Optional<WorkloadKind> findDefinition(Kind kind) {
    return Optional.ofNullable(definitions.get(kind));
  }

  /** For a kind that is known to have one. */
  public WorkloadKind definitionOf(Kind kind) {
    return Objects.requireNonNull(definitions.get(kind), kind.name());
  }

  public Optional<WorkloadKind> definitionFor(Field object) {
    return kindOf(object).flatMap(this::findDefinition);
  }

  public Lifecycle lifecycleOf(Field object) {
    return definitionFor(object).map(WorkloadKind::lifecycle).orElse(Lifecycle.USUAL);
  }

  /** The kinds that are judged under any settings. */
  public List<Kind> judged() {
    return kinds.stream().filter(this::isJudged).toList();
  }

  public boolean isJudged(Kind kind) {
    WorkloadKind definition = definitions.get(kind);
    return definition != null && definition.purpose() != WorkloadKind.Purpose.ONLY_FOR_QUEUES;
  }

  /** Whether any rule looks at this kind under these settings. */
  public boolean isJudged(Kind kind, Settings settings) {
    return isJudged(kind) || (settings.queue().required() && definitions.containsKey(kind));
  }

  /** The kinds that the server keeps for rules to look up. */
  public List<Kind> cached() {
    return Stream.concat(
            all(Integration.Consulted.class).stream()
                .filter(Integration.Consulted::cached)
                .map(Integration.Consulted::kind),
            judged().stream())
        .distinct()
        .toList();
  }

  /** Empty for a pod whose workload is not known, and that names no gang. */
  public Optional<Membership> membership(Field pod) {
    return RecordedMembership.ifOutdated(pod, this)
        .or(() -> identify(pod))
        .map(member -> asStamped(member, pod));
  }

  private Membership asStamped(Membership member, Field pod) {
    return schedulers()
        .stampedOn(pod)
        .map(provider -> member.under(provider, Meta.namespace(pod)))
        .orElse(member);
  }

  /**
   * What a new pod with these labels and owners would get. Empty where no declaration has or had a
   * say, since that is then what this pod has.
   */
  public Optional<Membership> membershipOfReplacement(Field pod) {
    return firstToIdentify(pod, kind -> true)
        .filter(
            found ->
                !found.kind().has(Trait.ORIGINAL_GROUP_NAMES)
                    || pod.annotation(Keys.MEMBERSHIP).isPresent())
        .filter(
            found ->
                found.kind().has(Trait.ORIGINAL_GROUP_NAMES)
                    || definitionOf(Kinds.POD).identify(pod).isEmpty())
        .map(member -> asStamped(member, pod));
  }

  private Optional<Membership> identify(Field pod) {
    Optional<Membership> found = firstToIdentify(pod, kind -> true);
    if (found.isEmpty() || found.get().kind().has(Trait.ORIGINAL_GROUP_NAMES)) {
      return found;
    }
    // A pod that had a group name before its kind was known keeps it.
    Level level = Level.of(pod).orElse(Level.WORKLOAD);
    return definitionOf(Kinds.POD)
        .identify(pod)
        .or(
            () ->
                firstToIdentify(pod, kind -> kind.has(Trait.ORIGINAL_GROUP_NAMES))
                    .filter(earlier -> pod.label(Keys.GROUP).is(earlier.groupName(level))))
        .or(() -> found);
  }

  private Optional<Membership> firstToIdentify(Field pod, Predicate<WorkloadKind> asked) {
    for (WorkloadKind kind : identifying) {
      Optional<Membership> found = asked.test(kind) ? kind.identify(pod) : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Whether a pod has its workload's labels without being a member. */
  public boolean isHelper(Field pod) {
    return Lists.any(all(Integration.Helpers.class), helpers -> helpers.pods().test(pod));
  }

  /**
   * Whether the object claims a controller that was judged in its place. Anyone can make that
   * claim.
   */
  public boolean isChildOfJudged(Field object) {
    Field owner = Meta.controller(object);
    if (owner.isAbsent()) {
      return false;
    }
    boolean ofDeployment =
        Kinds.REPLICA_SET.describes(owner) && object.label(Pods.TEMPLATE_HASH).isPresent();
    return ofDeployment || kindOf(owner).filter(this::isJudged).isPresent();
  }

  /** The kinds that may lie between an object of this kind and its pods, the highest first. */
  public List<Kind> below(WorkloadKind kind) {
    List<Kind> found = new ArrayList<>(kind.children());
    for (int i = 0; i < found.size(); i++) {
      findDefinition(found.get(i))
          .ifPresent(
              child ->
                  child.children().stream()
                      .filter(each -> !found.contains(each))
                      .forEach(found::add));
    }
    return found;
  }

  /** The kinds that leave the running of their pods to a child of this kind, and own its groups. */
  public List<Kind> parentsOf(Kind child) {
    return definitions.values().stream()
        .filter(
            kind ->
                !kind.identifiesPods()
                    && !kind.has(Trait.CHILDREN_OWN_GROUPS)
                    && kind.children().contains(child))
        .map(WorkloadKind::api)
        .toList();
  }

  /** Every kind that an {@link OwnerChain} may hold, pods aside. */
  public List<Kind> owners() {
    return identifying.stream()
        .flatMap(kind -> Stream.of(List.of(kind.api()), below(kind), parentsOf(kind.api())))
        .flatMap(List::stream)
        .filter(kind -> !kind.equals(Kinds.POD))
        .distinct()
        .toList();
  }
}
