package io.podmuster.cli;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.LiveView;
import io.podmuster.cluster.Selection;
import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Overview;
import io.podmuster.why.Occupants;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the pods that take room on the nodes trimmed, since a cluster has many and only their
 * requests count.
 */
final class OccupantsView extends ForwardingView {
  private static final Selection ON_NODES =
      Selection.of(Kinds.POD)
          .withFields("spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed");

  private final Cluster cluster;
  private final LiveView live;
  private final Overview.Memo memo = new Overview.Memo();
  private String failure = "";

  OccupantsView(Cluster cluster) {
    this(cluster, new LiveView(cluster));
  }

  private OccupantsView(Cluster cluster, LiveView live) {
    super(live);
    this.cluster = cluster;
    this.live = live;
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return overview.equals(Occupants.OVERVIEW)
        ? memo.get(overview, this::occupants)
        : behind.overview(overview);
  }

  private Optional<List<Field>> occupants() {
    try {
      List<Field> pods = new ArrayList<>();
      cluster.forEachTrimmed(ON_NODES, pod -> pods.add(Packed.pack(pod)));
      return Optional.of(pods);
    } catch (ApiException e) {
      failure = String.valueOf(e.getMessage());
      return Optional.empty();
    }
  }

  /** Why each resource could not be read. */
  Map<String, String> failures() {
    Map<String, String> all = live.failures();
    if (!failure.isEmpty()) {
      all.putIfAbsent(Kinds.POD.resource(), failure);
    }
    return all;
  }
}
