package io.podmuster.rules.namespace;

import io.podmuster.fit.Need;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Subject;
import io.podmuster.rules.fit.Needs;
import io.podmuster.text.Prose;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** Holds a workload against its namespace's quotas, once for all the rules. */
final class QuotaFacts {
  private static final int MOST_KEYS_SHOWN = 3;

  /**
   * Pods that are charged more than a quota allows.
   *
   * @param amounts a clause that gives the numbers
   */
  record Excess(Need need, String quota, String amounts) {}

  private final Subject subject;
  private final IdentityHashMap<PodSet, QuotaCharges> charges = new IdentityHashMap<>();
  private final IdentityHashMap<PodSet, Boolean> asWritten = new IdentityHashMap<>();
  private final List<Excess> excesses = new ArrayList<>();

  private QuotaFacts(Subject subject) {
    this.subject = subject;
    List<FuturePod> pods = FuturePod.of(subject);
    if (pods.isEmpty() || Quota.of(subject).isEmpty() || !pods.get(0).staysHere()) {
      return;
    }
    for (FuturePod pod : pods) {
      excessOf(alone(pod)).ifPresent(excesses::add);
    }
    if (excesses.isEmpty()) {
      Needs.of(subject).stream()
          .flatMap(need -> excessOf(need).stream())
          .findFirst()
          .ifPresent(excesses::add);
    }
  }

  /** Each pod that is too large by itself, or else the strongest need that is. */
  static List<Excess> of(Subject subject) {
    return subject.derive(QuotaFacts.class, QuotaFacts::new).excesses;
  }

  private Need alone(FuturePod pod) {
    return new Need(
        subject.workload().podSets().size() > 1 ? "One pod of " + pod.set().role() : "One pod",
        pod.spec().get("containers").path(),
        Need.Tie.GANG,
        List.of(new Need.Part(pod.set(), 1, 1)),
        1,
        Optional.empty());
  }

  private Optional<Excess> excessOf(Need need) {
    for (Quota quota : Quota.of(subject)) {
      // Most workloads fit, so the webhooks are looked at only for those that do not.
      if (!above(quota, need.least(set -> charge(set, quota))).isEmpty()) {
        Resources above = above(quota, need.least(set -> certainCharge(set, quota)));
        if (!above.isEmpty()) {
          return Optional.of(new Excess(need, quota.name(), describe(above, quota)));
        }
      }
    }
    return Optional.empty();
  }

  private static Resources above(Quota quota, Resources asked) {
    return asked.only(
        key ->
            quota.hard().amounts().containsKey(key)
                && asked.get(key).compareTo(quota.hard().get(key)) > 0);
  }

  private Resources charge(PodSet set, Quota quota) {
    if (set.use() != PodSet.Use.MAKES_PODS) {
      return Resources.NONE;
    }
    FuturePod pod = new FuturePod(subject, set);
    QuotaCharges own = charges.computeIfAbsent(set, unused -> QuotaCharges.of(pod, subject));
    if (quota.scopes().isEmpty()) {
      return own.ofPod().plus(own.ofClaims());
    }
    return quota.covers(pod, subject) ? own.ofPod() : Resources.NONE;
  }

  /**
   * A webhook may change what a pod asks for and which scopes it is in, but not that it is a pod.
   */
  private Resources certainCharge(PodSet set, Quota quota) {
    return asWritten.computeIfAbsent(set, unused -> new FuturePod(subject, set).staysAsWritten())
        ? charge(set, quota)
        : charge(set, quota).only(key -> quota.scopes().isEmpty() && QuotaCharges.countsPods(key));
  }

  private static String describe(Resources above, Quota quota) {
    List<String> keys = above.amounts().keySet().stream().limit(MOST_KEYS_SHOWN).toList();
    return "needs %s; ResourceQuota %s allows %s"
        .formatted(
            Prose.list(Lists.map(keys, key -> Quantity.format(key, above.get(key)) + " " + key)),
            quota.name(),
            Prose.list(Lists.map(keys, key -> Quantity.format(key, quota.hard().get(key)))));
  }
}
