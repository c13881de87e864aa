package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.regex.Pattern;

final class InvalidRayService extends RayRule {
  private static final String INCREMENTAL = "NewClusterWithIncrementalUpgrade";
  private static final List<String> UPGRADES = List.of("NewCluster", INCREMENTAL, "None");

  /** What Go reads as a duration or as whole seconds, without a minus sign. */
  private static final Pattern TIMEOUT =
      Pattern.compile("\\+?(?:\\d++|(?:(?:\\d++\\.?\\d*+|\\.\\d++)(?:ns|[uµμm]s|[smh]))++)");

  InvalidRayService() {
    super(
        "ray.invalid-service",
        Severity.DENY,
        "A RayService names its head Service, or has an upgrade strategy or time-out that KubeRay refuses. It is accepted and gets no cluster. Only a warning where an older KubeRay may ignore the field.");
  }

  @Override
  void check(Subject subject, ClusterSpec cluster, Faults faults) {
    if (!subject.workload().is(Ray.RAY_SERVICE)) {
      return;
    }
    Field service = subject.workload().object();
    Field type = service.get("spec", "upgradeStrategy", "type");
    faults
        .since("1.3")
        .forbid(
            cluster.head().get("headService", "metadata", "name"),
            "Each of a RayService's clusters needs a head Service with a name of its own",
            "Remove the name.");
    faults.requireAtLeast(0, service.get("spec", "rayClusterDeletionDelaySeconds"));
    if (type.node().isTextual() && !UPGRADES.contains(type.text())) {
      faults.add(
          type,
          "\"%s\" is no upgrade strategy".formatted(type.text()),
          "Use one of %s.".formatted(String.join(", ", UPGRADES)));
    }
    Faults recent =
        new Faults(
            faults.report().doubtfulUnless(false), "KubeRay 1.7 will never start the RayService");
    Field timeout = service.annotation("ray.io/initializing-timeout");
    recent.addIf(
        Values.breaks(timeout, InvalidRayService::isPositiveTimeout),
        timeout,
        "The time-out is no positive duration",
        "Write seconds, or a duration such as 30m.");
    if (type.is(INCREMENTAL)) {
      checkIncremental(
          service.get("spec", "upgradeStrategy", "clusterUpgradeOptions"), cluster, recent);
    }
  }

  private static boolean isPositiveTimeout(String text) {
    return TIMEOUT.matcher(text).matches() && text.chars().anyMatch(c -> c >= '1' && c <= '9');
  }

  private static void checkIncremental(Field options, ClusterSpec cluster, Faults faults) {
    faults.addIf(
        !cluster.autoscales(),
        cluster.spec().get("enableInTreeAutoscaling"),
        "An incremental upgrade needs the autoscaler",
        "Set enableInTreeAutoscaling to true.");
    for (String name : List.of("gatewayClassName", "stepSizePercent", "intervalSeconds")) {
      faults.addIf(
          Values.isBlank(options.get(name)),
          options.get(name),
          "An incremental upgrade needs clusterUpgradeOptions." + name,
          "Set the field.");
    }
    faults.requireAtLeast(1, options.get("intervalSeconds"));
    Field surge = options.get("maxSurgePercent");
    faults.addIf(
        Values.isOutside(surge, 0, 100), surge, "The surge is no percentage", "Use 0 to 100.");
    faults.addIf(
        Values.isOutside(options.get("stepSizePercent"), 0, Math.max(0, surge.numberOr(100))),
        options.get("stepSizePercent"),
        "The step lies outside 0 to maxSurgePercent",
        "Use a step within that range.");
  }

  @Override
  public boolean isConfirmedBy(String eventReason) {
    return isRefusal(eventReason);
  }
}
