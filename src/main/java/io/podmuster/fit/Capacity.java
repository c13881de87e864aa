package io.podmuster.fit;

import io.podmuster.json.Extent;
import io.podmuster.json.Work;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Overview;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.ClusterQueues;
import io.podmuster.model.Context;
import io.podmuster.model.Integration;
import io.podmuster.model.PodSet;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.claims.ComputeDomains;
import io.podmuster.settings.FitSettings;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the cluster's nodes could hold of one workload's pods. Admission, the watchdog and every
 * command ask this.
 */
public final class Capacity {
  public static final Integration CONSULTS =
      NodeGrowth.CONSULTS
          .with(
              new Integration.Surveyed(Nodes.OVERVIEW),
              new Integration.Surveyed(Devices.OVERVIEW),
              new Integration.Surveyed(Daemons.OVERVIEW))
          .consulting(Kinds.PERSISTENT_VOLUME_CLAIM, Kinds.STORAGE_CLASS)
          .glancingAt(
              Kinds.PERSISTENT_VOLUME,
              Kinds.CSI_DRIVER,
              Kinds.MUTATING_WEBHOOKS,
              PodMutators.POLICY,
              ComputeDomains.KIND)
          .with(
              new Integration.Dispensable(Kinds.DAEMON_SET),
              new Integration.Dispensable(Kinds.CONFIG_MAP));

  /** Each template is tried on every node. Leaving the others out only raises the bound. */
  private static final int MOST_TEMPLATES = 32;

  private final Workload workload;
  private final Context context;
  private final Nodes nodes;
  private final KueueRoute kueue;
  private final Map<List<Object>, PodFit> fits = new HashMap<>();
  private boolean current;

  private Capacity(Workload workload, Context context, Nodes nodes, boolean current) {
    this.workload = workload;
    this.context = context;
    this.nodes = nodes;
    this.current = current;
    this.kueue = KueueRoute.of(workload, context.cluster());
  }

  /** Empty if the nodes are not known, there are none, or the setting {@code fit.nodes} is off. */
  public static Optional<Capacity> of(Workload workload, Context context) {
    if (context.settings().fit().nodes() == FitSettings.NodeSupply.OFF) {
      return Optional.empty();
    }
    return context
        .cluster()
        .overview(Nodes.OVERVIEW)
        .filter(seen -> seen.value().size() > 0)
        .map(seen -> new Capacity(workload, context, seen.value(), seen.current()));
  }

  /** What a pod of the set will request once it has been admitted. */
  public static Resources requestsOf(PodSet set, Workload workload, ClusterView cluster) {
    return new AdmittedPod(set, workload, cluster, KueueRoute.of(workload, cluster)).requests();
  }

  public Nodes nodes() {
    return nodes;
  }

  /** The same question for what is left of the nodes. */
  public Capacity on(Nodes left) {
    return new Capacity(workload, context, left, current);
  }

  /** Empty where no DaemonSet is known. */
  public Optional<Capacity> besideDaemons() {
    boolean mayPreempt =
        Lists.any(workload.podSets(), set -> set.spec().get("priorityClassName").isPresent());
    return context
        .cluster()
        .overview(Daemons.OVERVIEW)
        .map(Overview.Seen::value)
        .filter(daemons -> !daemons.isEmpty())
        .map(daemons -> on(daemons.leave(nodes, mayPreempt)));
  }

  /** Empty for pods that meet no scheduler here. */
  public Optional<PodFit> fitOf(PodSet set) {
    if (set.use() != PodSet.Use.MAKES_PODS
        || set.template().label(Keys.OFFLOAD).isPresent()
        || (Pods.hasNode(set.template()) && !AdmittedPod.isAdmitted(set))) {
      return Optional.empty();
    }
    Work.spend(Extent.of(set.template().node()).bytes() / 64);
    List<Object> key =
        List.of(
            set.template().node(),
            Lists.map(workload.domainsOf(set), domain -> domain.key().text()));
    return fits.size() >= MOST_TEMPLATES
        ? Optional.ofNullable(fits.get(key))
        : Optional.of(
            fits.computeIfAbsent(
                key, unused -> new PodFit(set, workload, context, kueue, nodes, this::devices)));
  }

  /** What is left of these resources, in all, on the nodes that could run any of the sets' pods. */
  public Resources supply(List<PodSet> sets, Resources wanted, Nodes left) {
    BitSet usable = new BitSet();
    sets.forEach(set -> fitOf(set).ifPresent(fit -> usable.or(fit.eligible())));
    return wanted
        .only(nodes.resourceNames()::contains)
        .map(
            (name, unused) -> {
              long[] byNode = left.allocatable(name);
              return Amounts.asQuantity(
                  name, usable.stream().mapToLong(node -> byNode[node]).reduce(0, Amounts::plus));
            });
  }

  private Optional<Devices> devices() {
    Optional<Overview.Seen<Devices>> seen = context.cluster().overview(Devices.OVERVIEW);
    current &= seen.map(Overview.Seen::current).orElse(true);
    return seen.map(Overview.Seen::value).filter(Devices::isSettled);
  }

  /**
   * The pods that no node could run; or else the first of these needs that the nodes cannot meet.
   */
  public List<Misfit> misfits(List<PodSet> sets, List<Need> needs) {
    List<Misfit> ofPods =
        Lists.filter(sets, set -> set.total() > 0).stream()
            .flatMap(set -> fitOf(set).stream())
            .distinct()
            .flatMap(fit -> fit.misfit().stream())
            .toList();
    return ofPods.isEmpty()
        ? needs.stream().flatMap(need -> misfit(need).stream()).limit(1).toList()
        : ofPods;
  }

  public Optional<Misfit> misfit(Need need) {
    Map<PodFit, Bounds.Alike> alike = new LinkedHashMap<>();
    long minimum = need.minimum();
    for (Need.Part part : need.parts()) {
      PodFit fit = fitOf(part.set()).filter(known -> !known.isBoundless()).orElse(null);
      if (fit == null) {
        minimum -= part.available();
      } else {
        alike.merge(
            fit,
            new Bounds.Alike(fit, part.needed(), part.available()),
            (one, other) ->
                new Bounds.Alike(
                    fit, one.needed() + other.needed(), one.available() + other.available()));
      }
    }
    List<Bounds.Alike> pods = List.copyOf(alike.values());
    return pods.isEmpty()
        ? Optional.empty()
        : new Room(need, Math.max(minimum, Lists.sum(pods, Bounds.Alike::needed)), pods, nodes)
            .misfit();
  }

  /**
   * Why a misfit of the pods that have been looked at may not last, as a clause. It costs some
   * lookups, so ask last.
   */
  public Optional<String> doubt() {
    if (ClusterQueues.mayRunElsewhere(workload, context.cluster())) {
      return Optional.of("its pods may run in another cluster");
    }
    List<PodFit> pods = List.copyOf(fits.values());
    return kueue
        .doubt()
        .or(() -> isFixed() ? Optional.empty() : NodeGrowth.find(pods, nodes, context.cluster()))
        .or(
            () ->
                pods.stream()
                    .flatMap(pod -> PodMutators.find(pod.set(), workload, context).stream())
                    .findFirst());
  }

  /**
   * Whether a certain misfit may be denied: no node can appear, and none has changed since they
   * were read.
   */
  public boolean isConclusive() {
    return isFixed() && current && workload.definition().has(Trait.KNOWN_TEMPLATES);
  }

  private boolean isFixed() {
    return context.settings().fit().nodes() == FitSettings.NodeSupply.FIXED;
  }
}
