package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Resources;
import io.podmuster.kueue.ClusterQueues;
import io.podmuster.kueue.Demand;
import io.podmuster.kueue.Holds;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** What Kueue may do to a workload's pods before they meet a scheduler. */
final class KueueRoute {
  static final KueueRoute NONE = new KueueRoute(Field.ABSENT, List.of(), Optional.empty());

  private static final String PROVISIONING = KueueKeys.PREFIX + "provisioning-request";

  /** The flavors of one resource group. A pod that asks for a covered resource gets one of them. */
  private record Choice(List<String> covered, List<Field> flavors) {}

  private final Field label;
  private final List<Choice> choices;
  private final Optional<String> doubt;

  private KueueRoute(Field label, List<Choice> choices, Optional<String> doubt) {
    this.label = label;
    this.choices = choices;
    this.doubt = doubt;
  }

  static KueueRoute of(Workload workload, ClusterView cluster) {
    Field label = Demand.queueOf(workload);
    if (Holds.isPastAdmission(workload)) {
      // Its templates have the flavors' labels and tolerations already.
      return NONE;
    }
    Field queue = ClusterQueues.of(workload, cluster).orElse(null);
    if (queue == null) {
      return label.text().isEmpty()
          ? NONE
          : doubting("its Kueue queue is not known, and may add tolerations or nodes");
    }
    if (ClusterQueues.mayUseCheck(queue, PROVISIONING, cluster)) {
      return doubting("its Kueue queue has nodes provisioned on demand");
    }
    List<Choice> choices = new ArrayList<>();
    for (Field group : queue.get("spec", "resourceGroups").items()) {
      List<Lookup> flavors =
          Lists.map(
              group.get("flavors").items(),
              flavor -> cluster.get(Kinds.RESOURCE_FLAVOR, "", flavor.get("name").text()));
      if (!Lists.all(flavors, flavor -> flavor.found().isPresent())) {
        return doubting("a flavor of its Kueue queue is not known, and may add tolerations");
      }
      choices.add(
          new Choice(
              Lists.map(group.get("coveredResources").items(), Field::text),
              Lists.map(flavors, flavor -> flavor.found().orElseThrow())));
    }
    return new KueueRoute(label, choices, Optional.empty());
  }

  private static KueueRoute doubting(String why) {
    return new KueueRoute(Field.ABSENT, List.of(), Optional.of(why));
  }

  Optional<String> doubt() {
    return doubt;
  }

  /** The label that names the queue. */
  Field label() {
    return label;
  }

  /** Those of every flavor. */
  List<Field> tolerations() {
    return choices.stream()
        .flatMap(choice -> choice.flavors().stream())
        .flatMap(flavor -> flavor.get("spec", "tolerations").items().stream())
        .toList();
  }

  /**
   * The nodes that some flavor leads to. A workload that names no queue may be left alone by Kueue.
   */
  BitSet nodesFor(Resources requests, Nodes nodes) {
    BitSet open = nodes.all();
    for (Choice choice : label.isAbsent() ? List.<Choice>of() : choices) {
      if (Lists.any(choice.covered(), resource -> requests.get(resource).signum() > 0)) {
        BitSet ofAny = new BitSet();
        choice
            .flavors()
            .forEach(flavor -> ofAny.or(nodes.labelled(flavor.get("spec", "nodeLabels"))));
        open.and(ofAny);
      }
    }
    return open;
  }
}
