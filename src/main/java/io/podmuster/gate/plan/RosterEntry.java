package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.model.Membership;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.WeakHashMap;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * A pod in a {@link Roster}. What the counts rest on is read once, since reading a cached pod means
 * unpacking it, and kept in bits, since there may be 150,000.
 */
@NullMarked
final class RosterEntry {
  enum Trait {
    /** Neither finished nor deleted. */
    ACTIVE,
    TERMINATING,
    FINISHED,
    SUCCEEDED,
    PLACED,
    /** Of index 0. */
    FIRST,
    /** Has Podmuster's gate, in the version that was read. */
    SHOWS_GATE,
    HELD_BY_OPERATOR,
    HAS_TASK,
    LINK_DROPPED,
    /** Names another group than admission gave it. */
    MOVED,
    RANKED,
    /** Has the gate as far as is known: no patch that lifts it has been accepted. */
    GATED,
    /** Has the gate after an attempt to lift it. */
    REFUSED;

    @SuppressWarnings("EnumOrdinal") // The bits are never stored, and an EnumSet takes 32 bytes.
    int bit() {
      return 1 << ordinal();
    }
  }

  /** Most pods of a cluster make one of a few requests. */
  private static final Map<Resources, WeakReference<Resources>> REQUESTS = new WeakHashMap<>();

  private final String name;
  private final Field pod;
  private final @Nullable SiblingPods siblings;
  private final Resources requests;
  private long rank;
  private int traits;

  RosterEntry(
      String name,
      Field pod,
      @Nullable SiblingPods siblings,
      Optional<Membership> member,
      PodGroupProvider provider) {
    this.name = name;
    this.pod = pod;
    this.siblings = siblings;
    this.requests =
        siblings != null && SiblingPods.isActive(pod)
            ? shared(Resources.ofPod(pod))
            : Resources.NONE;
    set(Trait.ACTIVE, SiblingPods.isActive(pod));
    set(Trait.TERMINATING, Meta.isTerminating(pod));
    set(Trait.FINISHED, Pods.isFinished(pod));
    set(Trait.SUCCEEDED, Pods.hasSucceeded(pod));
    set(Trait.PLACED, Pods.hasNode(pod));
    set(
        Trait.FIRST,
        is(Trait.PLACED) && member.filter(each -> each.index().orElse(-1) == 0).isPresent());
    set(Trait.SHOWS_GATE, Pods.hasGate(pod, Keys.POD_GROUP_GATE));
    set(Trait.GATED, is(Trait.SHOWS_GATE));
    set(
        Trait.HELD_BY_OPERATOR,
        member.filter(each -> each.kind().resizing().isHeldByOperator(pod)).isPresent());
    set(Trait.HAS_TASK, provider.knowsRoleOf(pod));
    set(Trait.LINK_DROPPED, provider.scheduler().droppedFrom(pod).isPresent());
    set(Trait.MOVED, provider.scheduler().hasMoved(pod));
    takeRank(OptionalLong.empty());
  }

  private static synchronized Resources shared(Resources requests) {
    WeakReference<Resources> known = REQUESTS.get(requests);
    Resources equal = known == null ? null : known.get();
    if (equal != null) {
      return equal;
    }
    REQUESTS.put(requests, new WeakReference<>(requests));
    return requests;
  }

  String name() {
    return name;
  }

  Field pod() {
    return pod;
  }

  /** Null for a non-member, which waits for the group and has no say in it. */
  @Nullable SiblingPods siblings() {
    return siblings;
  }

  /** Those of an active member. */
  Resources requests() {
    return requests;
  }

  boolean is(Trait trait) {
    return (traits & trait.bit()) != 0;
  }

  void set(Trait trait, boolean holds) {
    traits = holds ? traits | trait.bit() : traits & ~trait.bit();
  }

  /** Its label, or what its release wrote there. */
  OptionalLong rank() {
    return is(Trait.RANKED) ? OptionalLong.of(rank) : OptionalLong.empty();
  }

  void takeRank(OptionalLong written) {
    OptionalLong label = pod.label(Keys.RANK).numberInText();
    set(Trait.RANKED, label.isPresent() || written.isPresent());
    rank = label.orElse(written.orElse(0));
  }
}
