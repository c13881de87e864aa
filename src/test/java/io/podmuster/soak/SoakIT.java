package io.podmuster.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SoakIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  @Test
  void noFaultStrandsAPodReleasesOneEarlyOrLeaksAGroup() {
    // NeighboursIT has quicker forms of the webhooks' faults.
    Predicate<String> quick = phase -> !phase.matches("Webhook .*|Slow .*|.* partitioned");
    Soak soak = new Soak(e2e.testbed(), e2e.api(), Plan.SHORT, quick, System.out);
    try {
      assertThat(soak.run()).isEmpty();
    } finally {
      e2e.podmuster().killAll();
      e2e.testbed().controlPlane().restoreApiServer();
      e2e.testbed().crds().install(Faults.REMOVED_CRD);
      e2e.api().in(Installation.NAMESPACE).delete(Kinds.SECRET, Faults.SECRET);
    }
  }

  @Test
  void theLedgerCatchesEveryKindOfMisdeed() {
    Api api = e2e.api();
    Await.until("the webhooks to go", () -> api.dryRun(Traffic.guest("probe", 0)).ok());
    try (Ledger ledger =
        new Ledger(new Etcd(e2e.testbed().controlPlane().etcdUrl()), e2e.namespace())) {
      for (String gang : List.of("sound", "early", "stuck", "emptied", "remade")) {
        api.create(gated(gang, gang, 0));
      }
      api.tryLiftGate("early-0", Keys.POD_GROUP_GATE).succeeded();
      for (String group : List.of("sound", "early", "stuck", "emptied", "remade", "unwanted")) {
        api.create(Traffic.group(group, 1));
      }
      api.create(gated("sound", "early", 1));
      for (String pod : List.of("sound-0", "early-1", "remade-0")) {
        api.tryLiftGate(pod, Keys.POD_GROUP_GATE).succeeded();
      }
      api.delete(Kinds.POD, "emptied-0");
      api.delete(Coscheduling.POD_GROUP, "remade");
      api.create(Traffic.group("remade", 1));

      ledger.judgePods(Duration.ZERO);
      ledger.judgeGroups(Duration.ZERO);

      assertThat(ledger.turnPage().violations(true))
          .map(
              line ->
                  line.replace("podgroups.scheduling.x-k8s.io/", "group ")
                      .replaceAll("revision \\d+", "revision N"))
          .containsExactlyInAnyOrder(
              "stuck-0 is stranded",
              "early-0 had no gate at revision N, and no group early",
              "group unwanted was made for no pod",
              "group early is a second group of sound",
              "group remade was deleted under its pods and made a second time",
              "group emptied is leaked");
    }
  }

  private static String gated(String gang, String group, int index) {
    ObjectNode pod = Fixtures.tree(Traffic.guest(group, index));
    pod.withObject("/metadata/labels").put(Traffic.GANG_LABEL, gang);
    pod.withArray("/spec/schedulingGates").addObject().put("name", Keys.POD_GROUP_GATE);
    return pod.toString();
  }
}
