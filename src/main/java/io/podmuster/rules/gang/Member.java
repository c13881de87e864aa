package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Level;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A pod set, with all that it says about gangs.
 *
 * @param level what its {@code podmuster.io/gang} label asks for; "existing" for a pod that keeps a
 *     {@link GivenGroup}
 * @param scheduler the system of its scheduler, where that is known
 * @param requests the other ways in which it asks for a group
 * @param queues the fields that name a queue of some scheduler
 */
public record Member(
    PodSet set,
    Optional<Level> level,
    Optional<GangScheduler> scheduler,
    List<GroupRequest> requests,
    List<GroupRequest> queues) {
  static Member of(PodSet set, Workload workload, Context context) {
    Field template = set.template();
    Optional<Level> level =
        Level.of(template)
            .map(
                asked ->
                    workload.is(Kinds.POD) && GivenGroup.of(template, asked, context).isPresent()
                        ? Level.EXISTING
                        : asked);
    List<GroupRequest> all = new ArrayList<>(0);
    for (GangScheduler system : context.registry().schedulers().all()) {
      Field marker = system.groupNameOn(template);
      if (!marker.text().isEmpty() && !isStampedByPodmuster(marker, template, level)) {
        all.add(GroupRequest.of(GroupRequest.Type.MARKER, marker, system));
      }
      all.addAll(system.requestsOf(set));
    }
    all.addAll(workload.operatorGroups().requests());
    all.sort(Comparator.comparing(GroupRequest::type));
    return new Member(
        set,
        level,
        context.schedulerOf(template),
        Lists.filter(all, each -> each.type() != GroupRequest.Type.QUEUE),
        Lists.filter(all, each -> each.type() == GroupRequest.Type.QUEUE));
  }

  private static boolean isStampedByPodmuster(Field marker, Field pod, Optional<Level> level) {
    return pod.annotation(Keys.POD_GROUP_NAME).is(marker.text())
        && level.orElse(Level.EXISTING) != Level.EXISTING;
  }

  /** True also where nothing is known of its scheduler. */
  public boolean mayRunOn(GangScheduler system) {
    return scheduler.orElse(system).equals(system);
  }

  /**
   * Whether it asks Podmuster for a group, and has no {@link GivenGroup} of a plugin from its
   * controller.
   */
  public boolean getsPodmustersGroup() {
    return isGroupedByPodmuster()
        && !Lists.any(
            requests,
            each ->
                each.type() == GroupRequest.Type.CONTROLLER
                    && scheduler
                        .flatMap(own -> each.system().filter(own::mayRunPlugin))
                        .isPresent());
  }

  public Field template() {
    return set.template();
  }

  Field schedulerName() {
    return set.spec().get("schedulerName");
  }

  public boolean isGroupedByPodmuster() {
    return level.orElse(Level.EXISTING) != Level.EXISTING;
  }

  /** Its pods never meet a scheduler here: they are bound already, or run at a remote site. */
  public boolean bypassesScheduler() {
    return Pods.hasNode(template()) || isOffloaded();
  }

  boolean isOffloaded() {
    return template().label(Keys.OFFLOAD).isPresent();
  }

  boolean namesGroup() {
    return Lists.any(requests, each -> each.type() == GroupRequest.Type.MARKER);
  }

  public Optional<GroupRequest> marker(GangScheduler system) {
    return Lists.first(
        requests, each -> each.type() == GroupRequest.Type.MARKER && each.isOf(system));
  }
}
