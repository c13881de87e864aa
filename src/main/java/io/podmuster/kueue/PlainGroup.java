package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A group of plain pods, as seen from one of them. */
public final class PlainGroup {
  private static final String FAST_ADMISSION = KueueKeys.PREFIX + "pod-group-fast-admission";

  /** The key by which pods are looked up. */
  public static final Function<Field, String> GROUP = PlainGroup::groupOf;

  private final Field pod;
  private final List<PlainMembers.Sort> others;

  private PlainGroup(Field pod, List<PlainMembers.Sort> others) {
    this.pod = pod;
    this.others = others;
  }

  public static Optional<PlainGroup> of(Workload workload, ClusterView cluster) {
    Field pod = workload.object();
    if (!workload.is(Kinds.POD) || groupOf(pod).isEmpty()) {
      return Optional.empty();
    }
    List<Field> pods = cluster.listBy(Kinds.POD, workload.namespace(), GROUP, groupOf(pod));
    PlainMembers members = cluster.derive(pods, PlainMembers.class, PlainMembers::new);
    return Optional.of(new PlainGroup(pod, members.besides(Meta.name(pod))));
  }

  private static String groupOf(Field pod) {
    return KueueKeys.podGroupName(pod).text();
  }

  public Field pod() {
    return pod;
  }

  public String name() {
    return groupOf(pod);
  }

  /** Of the other live members that the view shows, one for each role, group size and queue. */
  public List<Field> others() {
    return Lists.map(others, PlainMembers.Sort::first);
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
    if (hasFastAdmission() || Lists.sum(others, PlainMembers.Sort::count) >= total) {
      return List.of(new Demand.Part(Roles.MAIN, pod, hasFastAdmission() ? total : 1));
    }
    Map<Object, Demand.Part> roles = new LinkedHashMap<>();
    roles.put(PlainMembers.roleOf(pod), new Demand.Part(Meta.name(pod), pod, 1));
    for (PlainMembers.Sort sort : others) {
      roles.merge(
          sort.role(),
          new Demand.Part(Meta.name(sort.first()), sort.first(), sort.count(), false),
          (first, next) ->
              new Demand.Part(
                  first.role(), first.template(), first.count() + next.count(), first.own()));
    }
    return List.copyOf(roles.values());
  }
}
