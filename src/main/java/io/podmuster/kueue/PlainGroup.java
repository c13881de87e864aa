package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.workload.CoreAdapters;
import io.podmuster.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A group of plain pods, as seen from one of them.
 *
 * @param others the other live members that the view shows
 */
public record PlainGroup(Field pod, String name, List<Field> others) {
  private static final String ROLE_HASH = KueueKeys.PREFIX + "role-hash";
  private static final String FAST_ADMISSION = KueueKeys.PREFIX + "pod-group-fast-admission";
  private static final List<String> SHAPE =
      List.of(
          "nodeSelector",
          "affinity",
          "tolerations",
          "runtimeClassName",
          "topologySpreadConstraints",
          "resourceClaims",
          "resources");

  private static final Function<Field, String> GROUP = PlainGroup::groupOf;

  public PlainGroup {
    others = List.copyOf(others);
  }

  public static Optional<PlainGroup> of(Workload workload, ClusterView cluster) {
    Field pod = workload.object();
    String name = KueueKeys.podGroupName(pod).text();
    if (!workload.is(Kinds.POD) || name.isEmpty()) {
      return Optional.empty();
    }
    List<Field> others =
        cluster.listBy(Kinds.POD, workload.namespace(), GROUP, name).stream()
            .filter(other -> !Meta.name(other).equals(Meta.name(pod)))
            .filter(
                other -> !Meta.isTerminating(other) && !other.get("status", "phase").is("Failed"))
            .toList();
    return Optional.of(new PlainGroup(pod, name, others));
  }

  private static String groupOf(Field pod) {
    return KueueKeys.podGroupName(pod).text();
  }

  public Field totalCount() {
    return pod.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT);
  }

  /** Whether Kueue builds the Workload from the first pod, as if all were like it. */
  public boolean hasFastAdmission() {
    return pod.annotation(FAST_ADMISSION).is("true");
  }

  /** The roles of the members seen so far, this pod's first. */
  public List<Demand.Part> parts() {
    long total = Math.max(1, Math.min(totalCount().numberInText().orElse(1), Integer.MAX_VALUE));
    // Kueue deletes surplus pods, and which ones it keeps is not known.
    if (hasFastAdmission() || others.size() >= total) {
      return List.of(new Demand.Part(CoreAdapters.MAIN, pod, hasFastAdmission() ? total : 1));
    }
    Map<Object, Demand.Part> roles = new LinkedHashMap<>();
    List<Field> members = Stream.concat(Stream.of(pod), others.stream()).toList();
    // Members mostly come in runs of equal ones, and comparing is much cheaper than working out a
    // role.
    int end;
    for (int start = 0; start < members.size(); start = end) {
      Field member = members.get(start);
      end = start + 1;
      while (end < members.size() && areAlike(member, members.get(end))) {
        end++;
      }
      roles.merge(
          role(member),
          new Demand.Part(Meta.name(member), member, end - start, roles.isEmpty()),
          (first, next) ->
              new Demand.Part(
                  first.role(), first.template(), first.count() + next.count(), first.own()));
    }
    return List.copyOf(roles.values());
  }

  private static boolean areAlike(Field one, Field other) {
    return one.annotation(ROLE_HASH).text().equals(other.annotation(ROLE_HASH).text())
        && one.get("spec").node().equals(other.get("spec").node());
  }

  private static Object role(Field member) {
    String hash = member.annotation(ROLE_HASH).text();
    if (!hash.isEmpty()) {
      return hash;
    }
    List<Object> shape = new ArrayList<>();
    SHAPE.forEach(key -> shape.add(member.get("spec", key).node()));
    for (Field container : Pods.containers(member)) {
      shape.add(Resources.requestedBy(container.get("resources")));
      shape.add(container.get("ports").node());
    }
    return shape;
  }
}
