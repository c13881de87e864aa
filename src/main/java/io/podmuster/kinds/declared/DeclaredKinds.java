package io.podmuster.kinds.declared;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Ordinals;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupNames;
import io.podmuster.model.Integration;
import io.podmuster.model.Lifecycle;
import io.podmuster.model.Membership;
import io.podmuster.model.NameLimit;
import io.podmuster.model.PodSet;
import io.podmuster.model.Position;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleCase;
import io.podmuster.settings.KindDeclaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns declarations into kinds like the built-in ones. */
public final class DeclaredKinds {
  private static final List<Kind> MAKE_PODS =
      List.of(Kinds.JOB, Kinds.DEPLOYMENT, Kinds.REPLICA_SET, Kinds.STATEFUL_SET);
  private static final Field ENDED = Field.of(TextNode.valueOf("Completed"));

  private DeclaredKinds() {}

  /** Throws {@link SettingsException} for a declaration that could not work. */
  public static Integration of(List<KindDeclaration> declarations, Registry builtIn) {
    List<Kind> known =
        Lists.concat(
            Lists.concat(MAKE_PODS, builtIn.judged()), Lists.map(declarations, DeclaredKinds::api));
    Integration integration =
        Integration.of(new RuleCase("name.duplicate", DeclaredAdapter::checkRepeats));
    for (int i = 0; i < declarations.size(); i++) {
      KindDeclaration declared = declarations.get(i);
      DeclarationCheck check = new DeclarationCheck(FieldPath.of("kinds").index(i));
      check.run(declared);
      List<KindDeclaration> earlier = declarations.subList(0, i);
      check.require(
          builtIn.kindOf(api(declared).apiVersion(), declared.kind()).isEmpty(),
          "kind",
          "is built in, in this version");
      check.require(
          !Lists.any(earlier, other -> api(other).equals(api(declared))),
          "kind",
          "is declared twice in this version");
      check.require(
          declared.pods().owner().isEmpty()
              || !Lists.any(
                  earlier,
                  other ->
                      !isSameKind(api(other), declared)
                          && other.pods().owner().equals(declared.pods().owner())),
          "pods.owner",
          "is an earlier declaration's too, so their pods could not be told apart");
      check.require(
          !Lists.any(
              known,
              other ->
                  other.resource().equals(api(declared).resource())
                      && !isSameKind(other, declared)),
          "plural",
          "is another kind's");
      Set<String> otherVersions =
          known.stream()
              .filter(other -> isSameKind(other, declared) && !other.equals(api(declared)))
              .flatMap(other -> other.versions().stream().map(other::apiVersion))
              .collect(Collectors.toSet());
      List<Kind> children = Lists.map(declared.children(), name -> child(name, known, check));
      integration =
          integration.with(
              kind(declared, children, otherVersions, ownGroup(declared, builtIn, check)));
    }
    return integration;
  }

  /**
   * A declaration of the kind, or of its operator's intermediate kind, may be older than the
   * built-in one, and must keep its groups.
   */
  public static boolean replace(List<KindDeclaration> declarations, WorkloadKind builtIn) {
    List<Kind> own = builtIn.ownKinds();
    return builtIn.has(Trait.ONCE_UNKNOWN)
        && Lists.any(
            declarations,
            declared ->
                Lists.any(
                    own,
                    kind ->
                        isSameKind(kind, declared)
                            && kind.versions().contains(declared.version())));
  }

  private static boolean isSameKind(Kind kind, KindDeclaration declared) {
    return kind.group().equals(declared.group()) && kind.name().equals(declared.kind());
  }

  private static Kind api(KindDeclaration declared) {
    return Kind.namespaced(
        declared.group(), declared.kind(), declared.plural(), declared.version());
  }

  private static Kind child(String name, List<Kind> known, DeclarationCheck check) {
    List<Kind> meant =
        Lists.filter(
            known,
            kind ->
                name.equals(kind.name() + "." + kind.group())
                    || (name.equals(kind.name()) && MAKE_PODS.contains(kind)));
    check.require(
        !meant.isEmpty(),
        "children",
        "names "
            + TextNode.valueOf(name)
            + ", which is not known. Write Job, Deployment, ReplicaSet, StatefulSet, or the Kind.group of a built-in or declared workload");
    return meant.get(0);
  }

  private static Optional<GangScheduler> ownGroup(
      KindDeclaration declared, Registry builtIn, DeclarationCheck check) {
    List<GangScheduler> all = builtIn.schedulers().all();
    Optional<GangScheduler> found =
        Lists.first(all, each -> each.name().equals(declared.ownGroup().scheduler()));
    check.require(
        found.isPresent() || declared.ownGroup().scheduler().isEmpty(),
        "ownGroup.scheduler",
        "must be one of " + String.join(", ", Lists.map(all, GangScheduler::name)));
    return found;
  }

  /**
   * @param otherVersions those that are built in, or have a declaration of their own
   */
  private static WorkloadKind kind(
      KindDeclaration declared,
      List<Kind> children,
      Set<String> otherVersions,
      Optional<GangScheduler> ownGroup) {
    DeclaredAdapter adapter = new DeclaredAdapter(declared, ownGroup);
    WorkloadKind kind =
        new WorkloadKind(api(declared), adapter)
            .with(traits(declared))
            .withShortNames(declared.shortNames().toArray(String[]::new))
            .withChildren(children.toArray(Kind[]::new))
            .withNameLimits(workload -> nameLimits(declared, workload))
            .withLifecycle(lifecycle(declared))
            .withReplicas(replicas(declared))
            .withKueueHold(
                declared.suspend().isEmpty()
                    ? WorkloadKind.KueueHold.UNKNOWN
                    : WorkloadKind.KueueHold.SUSPENDS);
    return declared.podSets().isEmpty()
        ? kind
        : kind.withPods((self, pod) -> identify(declared, otherVersions, self, pod))
            .withFingerprint(fingerprint(declared));
  }

  private static Trait[] traits(KindDeclaration declared) {
    return Map.of(
            Trait.KNOWN_TEMPLATES,
            declared.operatorAddsNothing(),
            Trait.RUNS_TO_COMPLETION,
            declared.runsToCompletion(),
            Trait.ONE_ROLE,
            hasOneRole(declared),
            Trait.OWNS_WITHOUT_CONTROLLING,
            !declared.pods().controlled(),
            Trait.CHILDREN_OWN_GROUPS,
            declared.podSets().isEmpty())
        .entrySet()
        .stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .toArray(Trait[]::new);
  }

  static boolean hasOneRole(KindDeclaration declared) {
    return declared.podSets().size() == 1 && declared.podSets().get(0).each().isEmpty();
  }

  private static WorkloadKind.Replicas replicas(KindDeclaration declared) {
    if (declared.pods().replica().isEmpty()) {
      return WorkloadKind.Replicas.NONE;
    }
    return declared.replicas().isEmpty()
        ? WorkloadKind.Replicas.OF_EACH_ROLE
        : WorkloadKind.Replicas.OF_ALL_ROLES;
  }

  private static Lifecycle lifecycle(KindDeclaration declared) {
    KindDeclaration.Finished finished = declared.finished();
    return Lifecycle.USUAL
        .alsoSuspendedBy(object -> Paths.in(object, declared.suspend()))
        .withPhase(
            object ->
                finished.values().contains(Paths.in(object, finished.phase()).text())
                    ? ENDED
                    : Field.ABSENT);
  }

  private static Optional<Membership> identify(
      KindDeclaration declared, Set<String> otherVersions, WorkloadKind kind, Field pod) {
    KindDeclaration.PodLabels labels = declared.pods();
    Field owner =
        kind.controllerOf(pod)
            .filter(reference -> !otherVersions.contains(reference.get("apiVersion").text()))
            .orElse(Field.ABSENT);
    String name = owner.get("name").textOr(pod.label(labels.owner()).text());
    if (name.isEmpty()) {
      return Optional.empty();
    }
    boolean oneRole = hasOneRole(declared);
    String role =
        oneRole
            ? declared.podSets().get(0).role()
            : DeclaredAdapter.roleNamed(pod.label(labels.role()).text());
    OptionalLong index = Ordinals.parse(pod.label(labels.index()).text());
    // The pods of its children do not show the workload's UID.
    String uid = declared.children().isEmpty() ? owner.get("uid").text() : "";
    return Optional.of(
        Membership.of(
                kind,
                name,
                role,
                oneRole && labels.replica().isEmpty()
                    ? Position.inWorkload(index)
                    : Position.inRole(index))
            .withIncarnation(uid + "/" + pod.label(labels.attempt()).text())
            .withReplica(pod.label(labels.replica()).text()));
  }

  private static List<NameLimit> nameLimits(KindDeclaration declared, Workload workload) {
    List<NameLimit> limits = new ArrayList<>();
    for (KindDeclaration.DerivedName name : declared.names()) {
      for (PodSet set : Lists.filter(workload.podSets(), each -> each.total() > 0)) {
        String suffix =
            name.suffix()
                .replace("{replica}", Long.toString(set.replicas().lastIndex()))
                .replace("{index}", Long.toString(set.count().lastIndex()))
                .replace("{role}", set.role());
        limits.add(
            NameLimit.of(
                name.limit() - suffix.length(),
                "the operator appends \"%s\" to make a name, which is refused above %d characters"
                    .formatted(suffix, name.limit())));
      }
    }
    return limits;
  }

  /**
   * Of all that decides which group a pod is in, and under which role. Pods store it, so the recipe
   * is frozen.
   */
  private static String fingerprint(KindDeclaration declared) {
    KindDeclaration.PodLabels pods = declared.pods();
    List<String> parts =
        new ArrayList<>(
            List.of(
                declared.version(),
                replicas(declared).name(),
                pods.owner(),
                pods.role(),
                pods.replica(),
                pods.attempt(),
                Boolean.toString(pods.controlled())));
    parts.addAll(declared.children());
    declared
        .podSets()
        .forEach(sets -> parts.addAll(List.of(sets.at(), sets.role(), sets.each(), sets.name())));
    return GroupNames.derive(List.of(), parts);
  }
}
