package io.podmuster.why;

import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.why.Cause.Stage;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Whether a ResourceQuota keeps pods from being created, and who holds it. */
final class QuotaSection {
  private static final int MOST_SHOWN = 5;

  /**
   * The pods that must be created before anything more can start.
   *
   * @param group theirs, if it has pods already
   */
  private record Missing(
      String needs, Optional<Group> group, Function<QuotaUsage, Resources> charge) {}

  private QuotaSection() {}

  static List<Branch> describe(WorkloadState snapshot, List<Cause> causes) {
    if (!snapshot.lacksPods() || snapshot.isSuspended()) {
      return List.of();
    }
    List<Missing> missing = missing(snapshot);
    Set<Branch> lines = new LinkedHashSet<>();
    for (QuotaUsage quota :
        missing.isEmpty() ? List.<QuotaUsage>of() : QuotaUsage.in(snapshot.around())) {
      for (Missing pods : missing) {
        Resources needed = pods.charge().apply(quota);
        for (String key : Texts.devicesFirst(needed)) {
          if (needed.get(key).signum() > 0
              && needed.get(key).add(quota.used().get(key)).compareTo(quota.hard().get(key)) > 0) {
            lines.add(
                Branch.leaf("ResourceQuota %s: %s".formatted(quota.name(), usage(quota, key))));
            causes.add(cause(quota, key, needed.get(key), pods, snapshot));
          }
        }
      }
    }
    return Branch.atMost(MOST_SHOWN, List.copyOf(lines), "quota");
  }

  private static List<Missing> missing(WorkloadState snapshot) {
    List<Missing> ofGangs =
        snapshot.groups().stream()
            .filter(Group::isShort)
            .limit(MOST_SHOWN)
            .map(
                group ->
                    new Missing(
                        "the gang needs",
                        Optional.of(group),
                        quota -> quota.lackingIn(group, snapshot.registry())))
            .toList();
    // Without a refusal, pods that are missing beside others may be of a later stage, or have
    // ended.
    if (!ofGangs.isEmpty()
        || (snapshot.livePods() > 0 && !CreationFailures.blamesQuota(snapshot))
        || Kinds.CRON_JOB.describes(snapshot.family().object())) {
      return ofGangs;
    }
    return snapshot.incompleteSets().stream()
        .filter(
            set ->
                set.order().filter(order -> order.atOnce() == 0).isEmpty()
                    || snapshot.livePods() > 0)
        .limit(MOST_SHOWN)
        .map(
            set ->
                new Missing(
                    PodShape.nameOf(set) + " needs",
                    Optional.empty(),
                    quota -> quota.chargeFor(set.template())))
        .toList();
  }

  private static String usage(QuotaUsage quota, String key) {
    return "%s of %s in use"
        .formatted(
            Quantity.format(key, quota.used().get(key)), Texts.amount(key, quota.hard().get(key)));
  }

  private static Cause cause(
      QuotaUsage quota, String key, BigDecimal needed, Missing pods, WorkloadState snapshot) {
    BigDecimal hard = quota.hard().get(key);
    List<Group> staying =
        snapshot.runsForEver()
                && snapshot.activePods() < snapshot.expectedPods()
                && snapshot.groups().size() == 1
            ? snapshot.groups()
            : pods.group().stream().toList();
    BigDecimal own =
        staying.stream()
            .map(group -> quota.heldBy(group).get(key))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    String title = "ResourceQuota " + quota.name();
    if (own.add(needed).compareTo(hard) > 0) {
      return new Cause(
          Stage.IMPOSSIBLE,
          "the workload needs at least %s, and %s allows %s"
              .formatted(Texts.amount(key, own.add(needed)), title, Quantity.format(key, hard)),
          "ask for less, or have the quota raised");
    }
    List<QuotaUsage.Holder> stalled =
        Lists.filter(
            snapshot.around().holdersOf(quota), holder -> holder.held().get(key).signum() > 0);
    List<QuotaUsage.Holder> others =
        Lists.filter(
            stalled,
            holder -> pods.group().filter(group -> group.key().equals(holder.group())).isEmpty());
    // What is left once every pod has ended that can.
    BigDecimal left =
        stalled.stream().map(holder -> holder.held().get(key)).reduce(hard, BigDecimal::subtract);
    String holders =
        Texts.names(
            Lists.map(
                others,
                holder ->
                    "%s (%s)"
                        .formatted(holder.title(), Quantity.format(key, holder.held().get(key)))));
    String more = "%s %s more".formatted(pods.needs(), Quantity.format(key, needed));
    if (!others.isEmpty()
        && needed.compareTo(left) > 0
        && Lists.all(others, holder -> holder.lacking().get(key).compareTo(left) > 0)) {
      return new Cause(
          Stage.IMPOSSIBLE,
          CauseCode.QUOTA_DEADLOCK,
          "it is in a deadlock with %s over %s: with %s, %s, and no gang that holds a part can get the rest"
              .formatted(holders, title, usage(quota, key), more),
          "delete or suspend one of them, or have the quota raised");
    }
    return new Cause(
        Stage.QUOTA,
        "%s is full: it has %s, %sand %s"
            .formatted(
                title,
                usage(quota, key),
                others.isEmpty() ? "" : "partly by the incomplete " + holders + ", ",
                more),
        "wait for other pods of the namespace to finish, or have the quota raised");
  }
}
