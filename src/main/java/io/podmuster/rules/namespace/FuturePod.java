package io.podmuster.rules.namespace;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.fit.PodMutators;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.ClusterQueues;
import io.podmuster.kueue.LimitRanges;
import io.podmuster.model.PodSet;
import io.podmuster.model.Supplies;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Meshes;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import java.util.List;
import java.util.function.Function;

/** The pods of one set, as the API server's admission plugins will see and complete them. */
final class FuturePod {
  private record All(List<FuturePod> pods) {}

  private record Abroad(boolean mayRunElsewhere) {}

  private final Subject subject;
  private final PodSet set;

  FuturePod(Subject subject, PodSet set) {
    this.subject = subject;
    this.set = set;
  }

  /** One for each template that has pods to run, unless they have all found a node or ended. */
  static List<FuturePod> of(Subject subject) {
    return subject.derive(All.class, FuturePod::find).pods();
  }

  /**
   * The same without a real pod, which has passed admission or gets the API server's own answer.
   */
  static List<FuturePod> toBeCreated(Subject subject) {
    return Lists.filter(of(subject), pod -> !pod.exists());
  }

  private static All find(Subject subject) {
    Workload workload = subject.workload();
    Field object = workload.object();
    if (workload.definition().purpose() != WorkloadKind.Purpose.RUNS_PODS
        || workload.definition().lifecycle().isFinished(object)
        || (workload.is(Kinds.POD) && Meta.isStored(object) && Pods.hasNode(object))) {
      return new All(List.of());
    }
    return new All(
        Lists.map(
            Lists.filter(
                Template.of(subject), each -> !each.isNeverUsed() && each.set().total() > 0),
            each -> new FuturePod(subject, each.set())));
  }

  PodSet set() {
    return set;
  }

  Field template() {
    return set.template();
  }

  Field spec() {
    return set.spec();
  }

  boolean exists() {
    return subject.workload().is(Kinds.POD) && !Meta.uid(template()).isEmpty();
  }

  /** False if the pods may be made in another cluster. It costs some lookups, so ask last. */
  boolean staysHere() {
    return !subject
        .derive(
            Abroad.class,
            each -> new Abroad(ClusterQueues.mayRunElsewhere(each.workload(), each.cluster())))
        .mayRunElsewhere();
  }

  /** Whether the pods are made here, and no unknown webhook may mend them. Ask this last too. */
  boolean staysAsWritten() {
    return staysHere() && PodMutators.find(set, subject.workload(), subject.context()).isEmpty();
  }

  /** Takes findings as doubtful where it is not known what the operator adds. */
  Report qualify(Report report) {
    return report.doubtfulUnless(subject.workload().definition().has(Trait.KNOWN_TEMPLATES));
  }

  /** Whether the template shows every container. Operators and meshes add their own. */
  boolean showsAllContainers() {
    Workload workload = subject.workload();
    return (workload.runner().has(Trait.KUBERNETES_OWN)
            || (set.job().isPresent() && !workload.usesRuntime()))
        && !Supplies.asksForInjection(template())
        && !Meshes.mayInject(subject);
  }

  /** The volumes that no claim template replaces. */
  List<Field> volumes() {
    Supplies supplies = set.supplies();
    return Lists.filter(
        spec().get("volumes").items(),
        volume ->
            !supplies.replacesVolumes() || !supplies.volumes().contains(volume.get("name").text()));
  }

  /** The specs of the claims that each pod gets for its ephemeral volumes. */
  List<Field> ephemeralClaims() {
    return Lists.filter(
        Lists.map(volumes(), volume -> volume.get("ephemeral", "volumeClaimTemplate")),
        Field::isPresent);
  }

  Field runtimeClass() {
    String name = spec().get("runtimeClassName").text();
    return name.isEmpty()
        ? Field.ABSENT
        : subject.lookup(Kinds.RUNTIME_CLASS, name).found().orElse(Field.ABSENT);
  }

  boolean hasPodLevelResources() {
    return !Resources.requestedBy(spec().get("resources")).isEmpty();
  }

  /** A container's requests. Where LimitRanges give several defaults, the least counts. */
  Resources requestsOf(Field container) {
    return ranges(subject).completedRequests(container);
  }

  Resources limitsOf(Field container) {
    return ranges(subject).completedLimits(container);
  }

  /** The pod's requests, without overhead. */
  Resources requests() {
    Field own = spec().get("resources");
    return Resources.of(own.get("requests"))
        .orElse(total(this::requestsOf))
        .orElse(Resources.of(own.get("limits")));
  }

  /** The pod's limits, without overhead. A container that has none adds nothing. */
  Resources limits() {
    return Resources.of(spec().get("resources", "limits")).orElse(total(this::limitsOf));
  }

  private Resources total(Function<Field, Resources> ofContainer) {
    ObjectNode pod = Json.object();
    ObjectNode containers = pod.putObject("spec");
    List.of("containers", "initContainers")
        .forEach(list -> containers.set(list, spec().get(list).node()));
    return Resources.ofPod(Field.of(pod), ofContainer);
  }

  static LimitRanges ranges(Subject subject) {
    return subject.derive(
        LimitRanges.class, each -> new LimitRanges(each.cluster(), each.workload().namespace()));
  }

  /**
   * Whether a live cluster hides its objects of a kind. Files that hold none are taken at their
   * word, since the object that makes a rule ask is among them.
   */
  static boolean isHidden(Kind kind, Subject subject) {
    return subject.cluster().list(kind, subject.workload().namespace()).isEmpty()
        && subject.cluster().serves(kind) == ClusterView.Served.YES;
  }
}
