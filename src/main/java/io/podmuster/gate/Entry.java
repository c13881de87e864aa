package io.podmuster.gate;

import io.podmuster.gang.Membership;
import io.podmuster.gang.VolcanoTask;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.OptionalLong;
import java.util.WeakHashMap;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * A pod in a {@link Roster}. What the counts rest on is read once, since reading a cached pod means
 * unpacking it, and kept in bits, since there may be 150,000.
 */
@NullMarked
final class Entry {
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
    AWAITS_LWS,
    HAS_TASK,
    LINK_DROPPED,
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
  private final @Nullable Cohort cohort;
  private final Resources requests;
  private long rank;
  private int traits;

  Entry(String name, Field pod, @Nullable Cohort cohort) {
    this.name = name;
    this.pod = pod;
    this.cohort = cohort;
    this.requests =
        cohort != null && Cohort.isActive(pod) ? shared(Resources.ofPod(pod)) : Resources.NONE;
    set(Trait.ACTIVE, Cohort.isActive(pod));
    set(Trait.TERMINATING, Meta.isTerminating(pod));
    set(Trait.FINISHED, Pods.isFinished(pod));
    set(Trait.SUCCEEDED, Pods.hasSucceeded(pod));
    set(Trait.PLACED, Pods.hasNode(pod));
    set(Trait.FIRST, is(Trait.PLACED) && isFirst(pod));
    set(Trait.SHOWS_GATE, Pods.hasGate(pod, Keys.POD_GROUP_GATE));
    set(Trait.GATED, is(Trait.SHOWS_GATE));
    set(Trait.AWAITS_LWS, Pods.hasGate(pod, LwsKeys.REPLACEMENT_GATE));
    set(Trait.HAS_TASK, !VolcanoTask.of(pod).isEmpty());
    set(Trait.LINK_DROPPED, DroppedLink.afflicts(pod));
    takeRank(OptionalLong.empty());
  }

  private static boolean isFirst(Field pod) {
    return Membership.of(pod).filter(member -> member.index().orElse(-1) == 0).isPresent();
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

  /** Null for a guest, which waits for the group and has no say in it. */
  @Nullable Cohort cohort() {
    return cohort;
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
