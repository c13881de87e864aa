package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Integration;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;
import java.util.List;
import java.util.Optional;

/**
 * The group that someone else has given a labelled pod. The pod stays in it, since taking it out
 * would leave that group short for ever. Both webhooks ask here, before and after the stamp.
 *
 * @param provider whose PodGroup the pod is held for; empty under a scheduler for which Podmuster
 *     makes no groups, where it leaves the pod alone
 */
public record GivenGroup(Optional<GangScheduler> provider) {
  /** The provider under which the pod names one of its controller's {@link OwnGroups}. */
  public static Optional<GangScheduler> byController(Field pod, Registry registry) {
    for (WorkloadKind kind : registry.all(WorkloadKind.class)) {
      Optional<GangScheduler> provider =
          kind.ownGroups().isEmpty()
              ? Optional.empty()
              : kind.ownGroups().get().providerOf().apply(pod);
      if (provider.isPresent()) {
        return provider;
      }
    }
    return Optional.empty();
  }

  /** Empty for a pod whose group is Podmuster's to make, and for one that can have none. */
  public static Optional<GivenGroup> of(Field pod, Level level, Context context) {
    List<GangScheduler> named = context.registry().schedulers().namedBy(pod);
    if (named.isEmpty() && !isOfAnotherSystem(pod, context)) {
      return Optional.empty();
    }
    Optional<GangScheduler> mapped =
        context.providerOf(pod).filter(provider -> provider.isAwaitedBy(pod));
    // The group that the pod's scheduler reads, else any that the pod names.
    GivenGroup given =
        new GivenGroup(mapped.filter(named::contains).or(() -> named.stream().findFirst()));
    Membership member =
        level == Level.EXISTING ? null : context.registry().membership(pod).orElse(null);
    if (member == null) {
      return Optional.of(given);
    }
    String own = member.groupName(level);
    if ((member.isBare() && Meta.controller(pod).isAbsent())
        || given.provider().filter(each -> each.groupNameOn(pod).is(own)).isPresent()) {
      return Optional.empty();
    }
    if (mapped.isEmpty() || named.contains(mapped.get()) || member.kind().has(Trait.ONCE_UNKNOWN)) {
      return Optional.of(given);
    }
    return Lists.first(
            named,
            plugin ->
                mapped.get().mayRunPlugin(plugin)
                    && (member.isBare()
                        || (member.kind().has(Trait.NAMES_PLUGIN_GROUP)
                            && plugin.groupNameOn(pod).is(member.workload()))))
        .map(plugin -> new GivenGroup(Optional.of(plugin)));
  }

  private static boolean isOfAnotherSystem(Field pod, Context context) {
    return Lists.any(
            context.registry().all(Integration.GroupedLater.class),
            later -> later.pods().test(pod, context.settings()))
        || Lists.any(
            context.registry().schedulers().all(),
            system -> !system.groupNameOn(pod).text().isEmpty() && !system.isAwaitedBy(pod));
  }
}
