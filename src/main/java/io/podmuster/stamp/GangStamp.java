package io.podmuster.stamp;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.JsonPatch;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Names;
import io.podmuster.model.Context;
import io.podmuster.model.DefaultScheduler;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupNames;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Ranks;
import io.podmuster.model.RecordedMembership;
import io.podmuster.rules.Finding;
import io.podmuster.rules.gang.GivenGroup;
import io.podmuster.rules.gang.PodRefusals;
import java.util.Optional;

/** Gives a new pod its group, role and rank, names its PodGroup, and gates it until that exists. */
public final class GangStamp implements Mutator {

  @Override
  public void mutate(Mutation mutation) {
    if (!mutation.isCreate()) {
      return;
    }
    Field pod = mutation.object();
    if (!mutation.registry().isHelper(pod)) {
      DefaultScheduler.of(pod, mutation.context())
          .ifPresent(name -> mutation.patch().set(FieldPath.of("spec", "schedulerName"), name));
    }
    StampSkip skip = StampSkip.of(pod, mutation.context()).orElse(null);
    if (skip == null) {
      stamp(mutation);
    } else {
      // Not a constant: every command loads this class, and a logger starts Quarkus' logging.
      System.getLogger(GangStamp.class.getName())
          .log(
              System.Logger.Level.DEBUG,
              () ->
                  "Pod %s/%s gets no gang: %s"
                      .formatted(mutation.namespace(), Meta.nameOrPrefix(pod), skip));
    }
    if (skip == null || skip == StampSkip.OTHER_SCHEDULER) {
      copyRankForKueue(mutation.patch());
    }
  }

  private static void stamp(Mutation mutation) {
    Field pod = mutation.object();
    Context context = mutation.context();
    refuse(PodRefusals.ofLevel(pod));
    Optional<GangScheduler> given =
        GivenGroup.byController(pod, context.registry())
            .or(
                () ->
                    GivenGroup.of(pod, Level.of(pod).orElseThrow(), context)
                        .flatMap(GivenGroup::provider));
    if (given.isPresent()) {
      hold(mutation, given.get());
      return;
    }
    Level level = Level.of(pod).orElseThrow();
    GangScheduler provider =
        context
            .providerOf(pod)
            .orElseThrow(() -> new Refusal(PodRefusals.unmappedScheduler(pod, context)));
    if (level == Level.EXISTING) {
      throw new Refusal(PodRefusals.noGroupNamed(pod, provider));
    }
    Membership member =
        context
            .registry()
            .membership(pod)
            .orElseThrow(() -> new Refusal(PodRefusals.noIdentity(pod)))
            .under(provider, mutation.namespace());
    String name = member.groupName(level);
    refuse(PodRefusals.ofSize(pod, member).or(() -> PodRefusals.ofOtherName(pod, provider, name)));
    JsonPatch patch = mutation.patch();
    patch.set(provider.groupNameOn(pod).path(), name);
    gate(patch, provider, name);
    place(patch, member, level);
    RecordedMembership.of(pod, member)
        .ifPresent(recorded -> patch.set(PodPaths.annotation(Keys.MEMBERSHIP), recorded));
  }

  private static void refuse(Optional<Finding> fault) {
    if (fault.isPresent()) {
      throw new Refusal(fault.get());
    }
  }

  /** Holds the pod for the group that it names. */
  private static void hold(Mutation mutation, GangScheduler provider) {
    JsonPatch patch = mutation.patch();
    Field pod = patch.document();
    gate(patch, provider, provider.groupNameOn(pod).text());
    mutation
        .registry()
        .membership(pod)
        .ifPresent(
            member -> {
              stampRole(patch, member);
              // Only the controller that makes a group can say which pods share it.
              member
                  .kind()
                  .ownGroups()
                  .flatMap(own -> own.levelOf().apply(pod))
                  .ifPresent(level -> place(patch, member, level));
            });
  }

  private static void gate(JsonPatch patch, GangScheduler provider, String podGroup) {
    patch.set(PodPaths.label(Keys.GROUP), GroupNames.labelFor(podGroup));
    patch.set(PodPaths.annotation(Keys.POD_GROUP_NAME), podGroup);
    patch.set(PodPaths.annotation(Keys.PROVIDER), provider.name());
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
