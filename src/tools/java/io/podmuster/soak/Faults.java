package io.podmuster.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.e2e.harness.Testbed;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Each fault strikes, checks that it has hit, ends with two replicas, and returns its evidence. */
final class Faults {
  static final String SECRET = "podmuster-ca";
  static final Kind REMOVED_CRD = Volcano.POD_GROUP;

  private static final List<Kind> CONFIGURATIONS =
      List.of(Kinds.MUTATING_WEBHOOKS, Kinds.VALIDATING_WEBHOOKS);
  private static final int ATTEMPTS = 3;
  private static final Duration DELAY = Duration.ofMillis(500);

  private final Testbed testbed;
  private final Installation podmuster;
  private final Api api;
  private final Api home;
  private final Etcd etcd;
  private final Ledger ledger;
  private final Traffic traffic;
  private final FailedAdmissions admissions;
  private final Plan plan;

  Faults(
      Testbed testbed,
      Api api,
      Etcd etcd,
      Ledger ledger,
      Traffic traffic,
      FailedAdmissions admissions,
      Plan plan) {
    this.testbed = testbed;
    this.podmuster = testbed.podmuster();
    this.api = api;
    this.home = api.in(Installation.NAMESPACE);
    this.etcd = etcd;
    this.ledger = ledger;
    this.traffic = traffic;
    this.admissions = admissions;
    this.plan = plan;
  }

  String killLeader() {
    // These replicas have been through both restarts, and the 403s of a starting API server.
    podmuster
        .replicas()
        .forEach(
            replica -> assertThat(replica.process().log()).doesNotContain("May not watch pod"));
    return midRelease(Replica::kill, dead -> podmuster.start());
  }

  String freezeLeader() {
    return midRelease(
        leader -> leader.process().signal("STOP"), frozen -> frozen.process().signal("CONT"));
  }

  /** The leader still answers reviews, but hears nothing from the API server. */
  String partitionLeader() {
    return midRelease(
        leader -> podmuster.linkOf(leader).cut(),
        cutOff -> {
          assertThat(cutOff.metric("podmuster_leader")).as("the leader that is cut off").isZero();
          podmuster.linkOf(cutOff).heal();
        });
  }

  String slowApiServer() {
    JsonNode holder = leaseHolder();
    podmuster.replicas().forEach(replica -> podmuster.linkOf(replica).delay(DELAY));
    long start = System.nanoTime();
    String gang = traffic.bareGang(Scheduler.COSCHEDULING);
    ledger.awaitReleases(gang, Traffic.SIZE, Plan.PATIENCE);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(DELAY.multipliedBy(2));
    traffic.retire(gang);
    Await.stays(Duration.ofSeconds(20), traffic::check);
    ledger.judgePods(Plan.PATIENCE);
    assertThat(leaseHolder()).isEqualTo(holder);
    podmuster.replicas().forEach(replica -> podmuster.linkOf(replica).delay(Duration.ZERO));
    return "every call took at least %d ms, and the leader kept its Lease"
        .formatted(DELAY.toMillis());
  }

  private JsonNode leaseHolder() {
    leader();
    return home.get(Kinds.LEASE, "podmuster").at("/spec/holderIdentity");
  }

  /**
   * A watch expires only if it must resume from a revision that is gone. So the leader sleeps
   * through a restart, which cuts its watches, and through the compaction. The new API server has
   * no watch cache for pods, as that would answer in etcd's place.
   */
  String compactEtcd() {
    Replica leader = leader();
    double before = expirations(leader);
    leader.process().signal("STOP");
    long asleepAt = etcd.revision();
    admissions.beforeRestart();
    testbed.controlPlane().restartApiServer("--watch-cache-sizes=pods#0");
    assertThat(watchFrom(asleepAt)).as("a watch before the compaction").doesNotContain("Expired");
    String marker = "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: revision-}}";
    api.create(marker + "\n---\n" + marker);
    long compactedAt = ledger.catchUp();
    etcd.compact(compactedAt);
    assertThat(watchFrom(asleepAt)).as("the same watch after it").contains("Expired");
    leader.process().signal("CONT");
    Await.until("Podmuster's watch of pods to expire", () -> expirations(leader) > before);
    return "a watch from revision %d worked until the compaction at %d, and then got 410, as did the woken leader's"
        .formatted(asleepAt, compactedAt);
  }

  String restartApiServer() {
    admissions.beforeRestart();
    long start = System.nanoTime();
    testbed.controlPlane().restartApiServer();
    return "ready again after %d s"
        .formatted(Duration.ofNanos(System.nanoTime() - start).toSeconds());
  }

  String reinstallCrd() {
    int groups = api.list(REMOVED_CRD).size();
    ledger.whileRemoving(REMOVED_CRD, () -> testbed.crds().uninstall(REMOVED_CRD));
    String gang = traffic.bareGang(Scheduler.VOLCANO);
    Await.stays(
        plan.calm().plusSeconds(1),
        () -> assertThat(podmuster.replicas()).hasSize(2).allMatch(Replica::isReady));
    long held = ledger.gated();
    testbed.crds().install(REMOVED_CRD);
    traffic.retire(gang);
    return "%d groups went with it, %d pods were held, and both replicas stayed ready"
        .formatted(groups, held);
  }

  String wipeCaBundle() {
    Set<String> before = bundles();
    for (Kind kind : CONFIGURATIONS) {
      ObjectNode patch = Json.object();
      for (JsonNode webhook : home.get(kind, "podmuster").path("webhooks")) {
        patch
            .withArrayProperty("webhooks")
            .addObject()
            .put("name", webhook.path("name").asText())
            .putObject("clientConfig")
            .putNull("caBundle");
      }
      JsonNode wiped =
          home.request("PATCH", home.path(kind, "podmuster"), Api.STRATEGIC_PATCH, patch.toString())
              .succeeded();
      assertThat(wiped.path("webhooks").findValues("caBundle")).isEmpty();
    }
    long start = System.nanoTime();
    Await.until("the repair of caBundle", this::bundles, before::equals);
    return "restored after %d ms".formatted(Duration.ofNanos(System.nanoTime() - start).toMillis());
  }

  String deleteSecret() {
    return replaceCa(() -> home.delete(Kinds.SECRET, SECRET));
  }

  String rotateCa() {
    return replaceCa(
        () ->
            home.patch(
                Kinds.SECRET, SECRET, "metadata: {annotations: {podmuster.io/rotate: now}}"));
  }

  /** As the Deployment does: a new replica is ready before an old one is told to end. */
  String roll() {
    List<Integer> exitCodes = new ArrayList<>();
    for (Replica old : podmuster.replicas()) {
      podmuster.launch(Map.of()).awaitReady();
      exitCodes.add(old.terminate());
    }
    return "the old replicas exited with " + exitCodes;
  }

  /** The one leader, once the replicas agree. */
  Replica leader() {
    return Await.until(
            "one leader of two replicas",
            () ->
                podmuster.replicas().stream()
                    .filter(replica -> replica.metric("podmuster_leader") == 1)
                    .toList(),
            leaders -> leaders.size() == 1 && podmuster.replicas().size() == 2)
        .get(0);
  }

  /** Strikes as the first pod of a large gang is released. The other replica must do the rest. */
  private String midRelease(Consumer<Replica> strike, Consumer<Replica> mend) {
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
      int size = plan.burst() * attempt;
      String gang = traffic.heldGang(size);
      Replica leader = leader();
      api.create(Traffic.group(gang, size));
      ledger.awaitReleases(gang, 1, Plan.PATIENCE);
      strike.accept(leader);
      // A successor that must wait out the Lease cannot have begun by now.
      Await.stays(Duration.ofMillis(500), ledger::catchUp);
      int released = ledger.released(gang);
      ledger.judgePods(Plan.PATIENCE);
      mend.accept(leader);
      traffic.delete(gang);
      api.delete(Coscheduling.POD_GROUP, gang);
      if (released > 0 && released < size) {
        return "struck with %d of %d pods released, and left the rest to the other replica"
            .formatted(released, size);
      }
    }
    throw new AssertionError("Never caught the leader in the middle of a release");
  }

  private String replaceCa(Runnable cause) {
    String old = podmuster.caBundle();
    cause.run();
    Await.until(
        "the withdrawal of the old CA",
        () -> !podmuster.caBundle().contains(old) && bundles().size() == 1);
    return "a new CA signs, and the old one has left caBundle";
  }

  private Set<String> bundles() {
    return CONFIGURATIONS.stream()
        .flatMap(kind -> home.get(kind, "podmuster").path("webhooks").valueStream())
        .map(webhook -> webhook.at("/clientConfig/caBundle").asText())
        .collect(Collectors.toSet());
  }

  private String watchFrom(long revision) {
    String query = "?watch=true&timeoutSeconds=1&labelSelector=nothing&resourceVersion=" + revision;
    return api.request("GET", api.path(Kinds.POD, "") + query).succeeded().toString();
  }

  private static double expirations(Replica replica) {
    return replica.metric("podmuster_cache_expirations_total", "resource=\"pods\"");
  }
}
