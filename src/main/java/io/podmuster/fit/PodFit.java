package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Placement;
import io.podmuster.kube.Resources;
import io.podmuster.model.Context;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.NearNames;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that could run one pod of a set if they were empty, and how many such pods each could
 * hold.
 */
public final class PodFit {
  /**
   * Resources that a scheduler extender hands out, and no node advertises: HAMi's shares of a GPU.
   */
  private static final Set<String> OF_EXTENDERS =
      Set.of(
          "nvidia.com/gpumem",
          "nvidia.com/gpumem-percentage",
          "nvidia.com/gpucores",
          "nvidia.com/priority");

  private final AdmittedPod pod;
  private final Nodes nodes;
  private final PodTerms terms;
  private final Optional<List<Field>> tolerations;
  private final Sieve sieve;
  private final List<Consumption> consumptions = new ArrayList<>();
  private final List<SingleNodeUse> anchors = new ArrayList<>();
  private final List<SelectorFailure> failures;
  private final BitSet selected;
  private final boolean boundless;
  private long @Nullable [] slots;

  PodFit(
      PodSet set,
      Workload workload,
      Context context,
      KueueRoute kueue,
      Nodes nodes,
      Supplier<Optional<Devices>> devices) {
    ClusterView cluster = context.cluster();
    this.pod = new AdmittedPod(set, workload, cluster, kueue);
    this.nodes = nodes;
    this.terms = new PodTerms(pod, workload.namespace());
    this.sieve = new Sieve(nodes);
    Resources requests = pod.requests();
    this.tolerations = pod.tolerations(requests, context.registry());

    keepSelected();
    selected = (BitSet) sieve.left().clone();
    BitSet tolerated = nodes.taints().where(taints -> tolerates(Field.of(taints).items()));
    BitSet usable = (BitSet) selected.clone();
    usable.and(tolerated);
    boundless = nodes.anyIsBoundless(usable);

    DeviceDemands claims = new DeviceDemands(nodes, devices, cluster);
    PodClaim.of(workload, set.template(), cluster).values().forEach(claims::add);
    failures = claims.failures();
    anchors.addAll(claims.anchors());
    addResources(requests, claims);
    consumptions.addAll(claims.consumptions());
    consumptions.forEach(this::keepWithEnough);
    consumptions.addAll(HostPorts.of(set.template(), nodes));
    claims.reaches().forEach(this::keepReaching);
    Volumes.of(set, workload.namespace(), cluster).forEach(use -> keepForVolume(use, cluster));
    terms.requiredKeys().forEach(this::keepWithKey);
    workload.domainsOf(set).forEach(domain -> keepWithKey(domain.key()));
    sieve.keep(
        kueue.nodesFor(requests, nodes),
        "queue",
        (which, left) ->
            noNode(
                kueue.label(),
                "no node%s has the labels of a flavor of its queue".formatted(which),
                "Name a queue whose flavors lead to such nodes."));
    // Last, so that a taint is named only on nodes that would otherwise do.
    sieve.keep(tolerated, "tolerations", this::tainted);
  }

  private void keepSelected() {
    Field spec = set().spec();
    spec.get("nodeSelector")
        .entries()
        .forEach(
            (key, value) -> {
              Column<String> label = nodes.label(key);
              sieve.keep(
                  label.where(value.text()::equals),
                  "nodeSelector",
                  (which, left) ->
                      noNode(
                          value,
                          "no node%s has the label %s=%s".formatted(which, key, value.text()),
                          (label.values().isEmpty()
                                  ? NearNames.didYouMean(key, nodes.labelKeys())
                                  : NearNames.didYouMean(value.text(), label.values()))
                              + "Select a label that suitable nodes have."));
            });
    Field affinity = Placement.requiredNodeAffinity(set().template());
    if (!affinity.get("nodeSelectorTerms").items().isEmpty()) {
      sieve.keep(
          nodes.matching(affinity),
          "node affinity",
          (which, left) ->
              noNode(
                  affinity,
                  "no node%s matches its required node affinity".formatted(which),
                  "Loosen the affinity, or make it a preference."));
    }
    if (pod.runtimeNodeSelector().isPresent()) {
      Field name = spec.get("runtimeClassName");
      sieve.keep(
          nodes.labelled(pod.runtimeNodeSelector()),
          "RuntimeClass",
          (which, left) ->
              noNode(
                  name,
                  "no node%s has the labels that RuntimeClass %s selects"
                      .formatted(which, name.text()),
                  "Name another RuntimeClass, or none."));
    }
  }

  /** Extended resources come first, since they are what tells the nodes apart. */
  private void addResources(Resources requests, DeviceDemands claims) {
    Resources counted =
        requests
            .only(name -> requests.get(name).signum() > 0 && !OF_EXTENDERS.contains(name))
            .plus(Resources.of("pods", 1));
    counted.amounts().keySet().stream()
        .sorted(Comparator.comparing(name -> !name.contains("/")))
        .forEach(
            name ->
                consumptions.add(
                    new Consumption(
                        Consumption.Type.RESOURCE,
                        name,
                        name,
                        pod.requestOf(name),
                        Amounts.of(name, counted.get(name)),
                        claims.offering(name),
                        Long.MAX_VALUE)));
  }

  private void keepWithEnough(Consumption use) {
    boolean device = use.type() == Consumption.Type.DEVICE;
    sieve.keep(
        use.nodesWithEnough(),
        device ? "device claim" : use.name() + " request",
        (which, left) -> {
          if (!device && use.name().contains("/") && use.mostAmong(nodes.all()) == 0) {
            // A scheduler may be set up to ignore the resource, or to ask an extender.
            return new Misfit(
                Misfit.Reason.MISSING_RESOURCE,
                use.at().path(),
                "%s asks for %s, and no node advertises that resource."
                    .formatted(title(), use.describe(use.each())),
                NearNames.didYouMean(use.name(), nodes.resourceNames())
                    + "Ask for a resource that the nodes have, or have its device plugin installed.",
                false,
                Need.Tie.GANG);
          }
          long most = use.mostAmong(left);
          return misfit(
              device ? Misfit.Reason.NO_DEVICE : Misfit.Reason.POD_TOO_LARGE,
              use.at(),
              "it asks for %s, and no node%s has %s"
                  .formatted(
                      use.describe(use.each()),
                      which,
                      most == 0 ? "any" : "more than " + use.number(most)),
              most == 0
                  ? "Ask for what the nodes have, or select other nodes."
                  : "Ask for less in each pod, or select larger nodes.",
              // A driver withdraws its slices while it restarts.
              !device || most > 0);
        });
  }

  private void keepReaching(DeviceDemands.Reach reach) {
    sieve.keep(
        reach.nodes(),
        "device claim",
        (which, left) ->
            misfit(
                Misfit.Reason.NO_DEVICE,
                reach.claim().source(),
                "no node%s can reach the devices that %s asks for"
                    .formatted(which, reach.claim().describe()),
                "Ask for devices that the nodes have, or select other nodes.",
                false));
  }

  private void keepForVolume(Volumes.Use use, ClusterView cluster) {
    Volumes.anchorOf(use, cluster).ifPresent(anchors::add);
    Field required = Volumes.volumeOf(use, cluster).get("spec", "nodeAffinity", "required");
    if (required.isPresent()) {
      sieve.keep(
          nodes.matching(required),
          "volume's node affinity",
          (which, left) ->
              noNode(
                  use.at(),
                  "no node%s can reach the volume of claim \"%s\""
                      .formatted(which, use.at().text()),
                  "Select nodes where the volume is, or use another claim."));
    }
  }

  private void keepWithKey(Field key) {
    sieve.keep(
        nodes.label(key.text()).present(),
        "topology key",
        (which, left) ->
            noNode(
                key,
                "no node%s has the topology label \"%s\"".formatted(which, key.text()),
                NearNames.didYouMean(key.text(), nodes.labelKeys())
                    + "Name a label that the nodes have."));
  }

  private Misfit tainted(String which, BitSet left) {
    List<String> taints =
        left.stream()
            .mapToObj(nodes.taints()::valueOf)
            .distinct()
            .flatMap(
                own ->
                    Placement.untolerated(
                        Field.of(Objects.requireNonNull(own)).items(), tolerations.orElseThrow())
                        .stream())
            .distinct()
            .sorted()
            .limit(3)
            .toList();
    return noNode(
        set().spec().get("tolerations"),
        "every node%s has a taint that it does not tolerate (%s)"
            .formatted(which, String.join(", ", taints)),
        "Add a toleration if those nodes are meant for this workload.");
  }

  private Misfit noNode(Field at, String clause, String fix) {
    return misfit(Misfit.Reason.NO_NODE, at, clause, fix, true);
  }

  private Misfit misfit(
      Misfit.Reason reason, Field at, String clause, String fix, boolean certain) {
    return new Misfit(
        reason,
        at.path(),
        "%s can never be scheduled: %s.".formatted(title(), clause),
        fix,
        certain,
        Need.Tie.GANG);
  }

  private String title() {
    return AdmittedPod.isAdmitted(set())
        ? "Pod " + Meta.nameOrPrefix(set().template())
        : set().role().equals(Roles.MAIN) ? "The pod" : "A pod of role " + set().role();
  }

  public PodSet set() {
    return pod.set();
  }

  /** Why no node could run the pod. */
  public Optional<Misfit> misfit() {
    return boundless ? Optional.empty() : sieve.misfit();
  }

  /** How many nodes could run the pod. */
  public int nodeCount() {
    return sieve.left().cardinality();
  }

  /** Whether the pod may go to a node that is virtual, or does not say what it has. */
  public boolean isBoundless() {
    return boundless;
  }

  public List<SelectorFailure> selectorFailures() {
    return failures;
  }

  boolean tolerates(List<Field> taints) {
    return tolerations.map(own -> Placement.untolerated(taints, own).isEmpty()).orElse(true);
  }

  BitSet eligible() {
    return sieve.left();
  }

  /** The nodes that its selector and affinity allow. */
  BitSet selected() {
    return selected;
  }

  List<Consumption> consumptions() {
    return consumptions;
  }

  Optional<Consumption> consumption(String key) {
    return Lists.first(consumptions, use -> use.key().equals(key));
  }

  List<SingleNodeUse> anchors() {
    return anchors;
  }

  PodTerms terms() {
    return terms;
  }

  /** By node. It must not be changed. */
  long[] slots() {
    if (slots == null) {
      long[] counts = new long[nodes.size()];
      BitSet eligible = eligible();
      for (int node = 0; node < counts.length; node++) {
        counts[node] = eligible.get(node) ? Integer.MAX_VALUE : 0;
      }
      for (Consumption use : consumptions) {
        nodes.spendOnPass();
        use.limit(counts, use.each());
      }
      slots = counts;
    }
    return slots;
  }

  /** How many such pods all nodes hold together. */
  long room() {
    long room = 0;
    for (long pods : slots()) {
      room += pods;
    }
    return room;
  }
}
