package io.podmuster.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podmuster.kube.Kinds;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The tests' own cluster plays the outside one. */
class OutsideClusterIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private final String kubeconfig = e2e.testbed().kubeconfig().toString();

  @Test
  void theUsualKubeconfigIsNeverUsed() {
    assertThat(OutsideCluster.connect(Map.of("KUBECONFIG", kubeconfig))).isEmpty();
  }

  @Test
  void aClusterIsRefusedUnlessItsContextIsDeclaredDisposable() {
    assertThatThrownBy(
            () ->
                OutsideCluster.connect(
                    Map.of(
                        OutsideCluster.KUBECONFIG, kubeconfig, OutsideCluster.DISPOSABLE, "true")))
        .hasMessageEndingWith("set PODMUSTER_E2E_DISPOSABLE=e2e");
  }

  @Test
  void aDeclaredClusterIsUsed() {
    Access access =
        OutsideCluster.connect(
                Map.of(OutsideCluster.KUBECONFIG, kubeconfig, OutsideCluster.DISPOSABLE, "e2e"))
            .orElseThrow();

    assertThat(new Api(access).exists(Kinds.NAMESPACE, e2e.namespace())).isTrue();
  }
}
