package io.podmuster.stamp;

import io.podmuster.gang.GroupLink;
import io.podmuster.gang.GroupNames;
import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.gang.Ranks;
import io.podmuster.json.Field;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Names;
import io.podmuster.kube.Ordinals;
import io.podmuster.kube.Pods;
import io.podmuster.rules.gang.GivenGroup;
import io.podmuster.rules.gang.NoGroupNamed;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Settings;
import io.podmuster.workload.CoreAdapters;
import java.util.Optional;
import java.util.TreeSet;

/** Gives a new pod its group, role and rank, names its PodGroup, and gates it until that exists. */
public final class GangStamp implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    Field pod = mutation.object();
    if (!mutation.isCreate() || pod.label(Keys.OFFLOAD).isPresent() || CoreAdapters.isHelper(pod)) {
      return;
    }
    Optional<Level> level = level(pod);
    Optional<Provider> ofLws = LwsPodGroups.providerOfOwnGroup(pod);
    if (level.isEmpty() && ofLws.isEmpty()) {
      return;
    }
    if (ofLws.isPresent()) {
      hold(mutation.patch(), ofLws.get());
    } else {
      Optional<GivenGroup> given = GivenGroup.of(pod, level.orElseThrow(), mutation.settings());
      if (given.isPresent()) {
        given.get().provider().ifPresent(provider -> hold(mutation.patch(), provider));
      } else if (level.orElseThrow() == Level.EXISTING) {
        throw noGroupNamed(pod, providerOfScheduler(pod, mutation.settings()));
      } else {
        join(mutation.patch(), level.orElseThrow(), providerOfScheduler(pod, mutation.settings()));
      }
    }
    copyRankForKueue(mutation.patch());
  }

  private static Optional<Level> level(Field pod) {
    Field label = pod.label(Keys.GANG);
    Optional<Level> level = Level.of(pod);
    if (label.isPresent() && level.isEmpty()) {
      throw new Refusal(
          "gang.unknown-level",
          label,
          "%s is no gang level, so the pod's group cannot be named.".formatted(label.node()),
          "Use workload, replica, role or existing.");
    }
    return level;
  }

  /** Puts the pod into a group that Podmuster makes. */
  private static void join(JsonPatch patch, Level level, Provider provider) {
    Field pod = patch.document();
    Membership member = membership(pod);
    String name = member.groupName(level);
    Field link = GroupLink.field(provider, pod);
    if (!link.text().isEmpty() && !link.is(name)) {
      requireEarlierStamp(pod, link);
    }
    patch.set(link.path(), name);
    gate(patch, provider, name);
    place(patch, member, level);
  }

  /**
   * A bare pod that was copied from a stamped one still names that pod's group, and is stamped
   * anew.
   */
  private static void requireEarlierStamp(Field pod, Field link) {
    if (!link.is(pod.annotation(Keys.POD_GROUP_NAME).text())) {
      throw new Refusal(
          "gang.two-mechanisms",
          link,
          "The pod names PodGroup \"%s\" and also asks Podmuster to make it one, but it can be in only one."
              .formatted(link.text()),
          "Remove the name, or set the label %s to existing.".formatted(Keys.GANG));
    }
  }

  /** Holds the pod for the group that it names. */
  private static void hold(JsonPatch patch, Provider provider) {
    Field pod = patch.document();
    gate(patch, provider, GroupLink.field(provider, pod).text());
    Membership.of(pod)
        .ifPresent(
            member -> {
              stampRole(patch, member);
              // Only LWS says which pods share a group that someone else makes.
              LwsPodGroups.level(pod).ifPresent(level -> place(patch, member, level));
            });
  }

  private static void gate(JsonPatch patch, Provider provider, String podGroup) {
    patch.set(PodPaths.label(Keys.GROUP), GroupNames.labelFor(podGroup));
    patch.set(PodPaths.annotation(Keys.POD_GROUP_NAME), podGroup);
    patch.set(PodPaths.annotation(Keys.PROVIDER), provider.toString());
    PodPaths.addGate(patch, Keys.POD_GROUP_GATE);
  }

  private static void place(JsonPatch patch, Membership member, Level level) {
    stampRole(patch, member);
    Ranks.fromPod(member, level)
        .ifPresent(rank -> patch.set(PodPaths.label(Keys.RANK), Long.toString(rank)));
  }

  private static void stampRole(JsonPatch patch, Membership member) {
    if (!member.role().isEmpty() && Names.isLabelValue(member.role())) {
      patch.set(PodPaths.label(Keys.ROLE), member.role());
    }
  }

  private static Membership membership(Field pod) {
    Membership member =
        Membership.of(pod)
            .orElseThrow(
                () ->
                    new Refusal(
                        "gang.no-identity",
                        pod.label(Keys.GANG_NAME),
                        "The pod asks for a gang, but belongs to no workload that Podmuster knows and names no gang.",
                        "Give the pods that start together the same %s label."
                            .formatted(Keys.GANG_NAME)));
    Field minimum =
        pod.annotation(Keys.MIN_COUNT).or(pod.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT));
    if (member.shape().equals(Kinds.POD) && Ordinals.parse(minimum.text()).orElse(0) < 1) {
      throw new Refusal(
          "gang.bad-min-count",
          minimum.or(pod.annotation(Keys.MIN_COUNT)),
          "A gang of bare pods must state its size as a whole number from 1 to 2147483647, since no workload gives it.",
          "Set the annotation %s on every member.".formatted(Keys.MIN_COUNT));
    }
    return member;
  }

  private static Provider providerOfScheduler(Field pod, Settings settings) {
    String scheduler = Pods.scheduler(pod);
    return settings
        .gang()
        .providerOf(scheduler)
        .orElseThrow(
            () ->
                new Refusal(
                    "gang.unmapped-scheduler",
                    pod.get("spec", "schedulerName"),
                    "Podmuster does not know which PodGroups scheduler \"%s\" reads, so the pod would start without its gang."
                        .formatted(scheduler),
                    "Use one of %s, or have the administrator add it to the setting gang.schedulers."
                        .formatted(
                            String.join(
                                ", ", new TreeSet<>(settings.gang().schedulers().keySet())))));
  }

  private static Refusal noGroupNamed(Field pod, Provider provider) {
    Field link = GroupLink.field(provider, pod);
    return new Refusal(
        "gang.no-group-named",
        link,
        "The pod waits for an existing PodGroup, but names none that scheduler \"%s\" reads."
            .formatted(Pods.scheduler(pod)),
        "Put the PodGroup's name in %s, or choose a level at which Podmuster makes the group.%s"
            .formatted(
                link.path(), provider == Provider.KUBERNETES ? " " + NoGroupNamed.IF_DROPPED : ""));
  }

  /**
   * Kueue's webhook copies a rank from the label it is told of, but runs before that label is
   * stamped.
   */
  private static void copyRankForKueue(JsonPatch patch) {
    Field pod = patch.document();
    String source = pod.annotation(KueueKeys.POD_GROUP_POD_INDEX_LABEL).text();
    if (!source.isEmpty() && !pod.label(source).text().isEmpty()) {
      patch.fill(PodPaths.label(KueueKeys.POD_GROUP_POD_INDEX), pod.label(source).text());
    }
  }
}
