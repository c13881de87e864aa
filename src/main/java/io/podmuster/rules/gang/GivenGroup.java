package io.podmuster.rules.gang;

import io.podmuster.gang.GroupLink;
import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.settings.GangFlagSettings;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The group that someone else has given a labelled pod. The pod stays in it, since taking it out
 * would leave that group short for ever. Both webhooks ask here, before and after the stamp.
 *
 * @param provider whose PodGroup the pod is held for; empty under KAI, YuniKorn and Koordinator,
 *     where Podmuster leaves the pod alone
 */
public record GivenGroup(Optional<Provider> provider) {
  /** Their operators name a coscheduling group after the workload, under any scheduler name. */
  private static final Set<Kind> COSCHEDULED_BY_OPERATOR =
      Set.of(Kinds.MPI_JOB, Kinds.PYTORCH_JOB, Kinds.RAY_CLUSTER, Kinds.JOB_SET);

  /** Empty for a pod whose group is Podmuster's to make, and for one that can have none. */
  public static Optional<GivenGroup> of(Field pod, Level level, Settings settings) {
    Optional<Provider> mapped = settings.gang().providerOf(Pods.scheduler(pod));
    List<Provider> named = GroupLink.namedBy(pod);
    if (named.isEmpty() && !isOfAnotherSystem(pod, settings)) {
      return Optional.empty();
    }
    if (level == Level.EXISTING) {
      return Optional.of(among(named, mapped));
    }
    Membership member = Membership.of(pod).orElse(null);
    if (member == null) {
      return Optional.of(among(named, mapped));
    }
    boolean bare = member.shape().equals(Kinds.POD);
    String own = member.groupName(level);
    if ((bare && Meta.controller(pod).isAbsent())
        || among(named, mapped)
            .provider()
            .filter(each -> GroupLink.field(each, pod).is(own))
            .isPresent()) {
      return Optional.empty();
    }
    if (mapped.isEmpty() || named.contains(mapped.get())) {
      return Optional.of(among(named, mapped));
    }
    // Any kube-scheduler may run the coscheduling plugin.
    Field coscheduled = GroupLink.field(Provider.COSCHEDULING, pod);
    boolean byOperator =
        bare
            ? !coscheduled.text().isEmpty()
            : COSCHEDULED_BY_OPERATOR.contains(member.shape()) && coscheduled.is(member.workload());
    return byOperator && mapped.get() == Provider.KUBERNETES
        ? Optional.of(new GivenGroup(Optional.of(Provider.COSCHEDULING)))
        : Optional.empty();
  }

  /** The group that the pod's scheduler reads, else any that the pod names. */
  private static GivenGroup among(List<Provider> named, Optional<Provider> mapped) {
    return new GivenGroup(mapped.filter(named::contains).or(() -> named.stream().findFirst()));
  }

  private static boolean isOfAnotherSystem(Field pod, Settings settings) {
    // KAI names the group of a KubeRay pod only after the pod has been created.
    boolean sentToKai =
        settings.gangFlags().kuberay().equals(GangFlagSettings.KAI)
            && Pods.scheduler(pod).equals(GangFlagSettings.KAI)
            && Kinds.RAY_CLUSTER.describes(Meta.controller(pod));
    return sentToKai
        || Lists.any(GangSystem.WITHOUT_PROVIDER, system -> !system.marker(pod).text().isEmpty());
  }
}
